"""Language models, off unless the owner names a provider. They refine what rules found, and never replace them."""
