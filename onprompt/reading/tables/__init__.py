"""Tables of essays, prompts and metadata, in any format."""
