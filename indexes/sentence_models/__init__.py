"""What the sentence measures learn from plain text: word vectors and their weights, and skip-thoughts."""
