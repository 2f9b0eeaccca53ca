"""Fixed corrections of the trees' scores. They exist only for stored models, whose links must not
change: new models learn these cases from their training data."""
