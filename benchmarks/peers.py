"""What a user would write instead: `python -m benchmarks.peers tfidf|encoder ESSAYS PROMPTS OUT`."""

import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def tfidf(essays: pd.DataFrame, prompts: pd.Series) -> list[float]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_similarity

    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    cosines = cosine_similarity(vectorizer.fit_transform(essays.text), vectorizer.transform(prompts))
    return list(cosines[np.arange(len(essays)), prompts.index.get_indexer(essays.prompt_id)])


def encoder(essays: pd.DataFrame, prompts: pd.Series) -> list[float]:
    """The fp32 model on all cores: one call for each whole essay, cut at 256 tokens."""
    from tokenizers import Tokenizer

    from scoring.encoder.files import FULL_PRECISION, LONGEST_INPUT, model_file
    from scoring.encoder.protocol import unit
    from scoring.encoder.runtime import open_session

    session = open_session(model_file(FULL_PRECISION), threads=0)
    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_INPUT)

    def encode(text: str) -> NDArray[np.float64]:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(session.run(None, feed)[0][0].mean(axis=0))

    of_prompt = {name: encode(prompt) for name, prompt in prompts.items()}
    return [float(encode(each.text) @ of_prompt[each.prompt_id]) for each in essays.itertuples()]


if __name__ == "__main__":
    name, essay_table, prompt_table, output = sys.argv[1:]
    frame = pd.read_csv(essay_table)
    peer = {"tfidf": tfidf, "encoder": encoder}[name]
    frame["score"] = peer(frame, pd.read_csv(prompt_table, index_col="prompt_id").prompt)
    frame[["essay_id", "score"]].to_csv(output, index=False)
