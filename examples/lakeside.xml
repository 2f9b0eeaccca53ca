<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource>
  <Lexicon id="lakeside" label="Lakeside wordnet" language="en" version="1">
    <LexicalEntry id="bank-n">
      <Lemma writtenForm="bank" partOfSpeech="n"/>
      <Sense id="bank-1" synset="shore"/>
      <Sense id="bank-2" synset="lender"/>
    </LexicalEntry>
    <LexicalEntry id="riverside-n">
      <Lemma writtenForm="riverside" partOfSpeech="n"/>
      <Sense id="riverside-1" synset="shore"/>
    </LexicalEntry>
    <LexicalEntry id="slope-n">
      <Lemma writtenForm="slope" partOfSpeech="n"/>
      <Sense id="slope-1" synset="incline"/>
    </LexicalEntry>
    <LexicalEntry id="company-n">
      <Lemma writtenForm="company" partOfSpeech="n"/>
      <Sense id="company-1" synset="firm"/>
    </LexicalEntry>
    <Synset id="shore">
      <Definition>the sloping land along the edge of a river</Definition>
      <SynsetRelation relType="hypernym" target="incline"/>
    </Synset>
    <Synset id="lender">
      <Definition>a company that keeps and lends money</Definition>
      <SynsetRelation relType="hypernym" target="firm"/>
    </Synset>
    <Synset id="incline">
      <Definition>land that rises or falls</Definition>
    </Synset>
    <Synset id="firm">
      <Definition>an organisation that does business for profit</Definition>
    </Synset>
  </Lexicon>
</LexicalResource>
