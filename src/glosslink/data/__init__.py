"""The values that flow through the pipeline: dictionaries, candidates, labels and scores."""
