"""What is built once from a corpus: the analyser, the Lucene index, term statistics and word vectors."""
