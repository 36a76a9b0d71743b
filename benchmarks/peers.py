"""What a user would write instead: `python -m benchmarks.peers tfidf|encoder ESSAYS PROMPTS OUT`."""

import sys

import numpy as np
import pandas as pd

BATCH = 32


def tfidf(essays: pd.DataFrame, prompts: pd.Series) -> list[float]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_similarity

    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    cosines = cosine_similarity(vectorizer.fit_transform(essays.text), vectorizer.transform(prompts))
    return list(cosines[np.arange(len(essays)), prompts.index.get_indexer(essays.prompt_id)])


def encoder(essays: pd.DataFrame, prompts: pd.Series) -> list[float]:
    """The fp32 model on all cores, over onprompt's own sentences in length-sorted batches."""
    from tokenizers import Tokenizer

    from scoring.encoder.files import FULL_PRECISION, LONGEST_INPUT, model_file
    from scoring.encoder.protocol import unit
    from scoring.encoder.runtime import open_session
    from scoring.text.sentences import split_sentences

    session = open_session(model_file(FULL_PRECISION), threads=0)
    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_INPUT)
    split = [[sentence.text for sentence in split_sentences(text)] for text in essays.text]
    ids = [each.ids for each in tokenizer.encode_batch([*(s for essay in split for s in essay), *prompts])]
    vectors, order = np.empty((len(ids), 384)), np.argsort([len(each) for each in ids])
    for rows in np.split(order, range(BATCH, len(ids), BATCH)):
        padded = np.array([ids[row] + [0] * (len(ids[rows[-1]]) - len(ids[row])) for row in rows], np.int64)
        mask = (padded > 0).astype(np.int64)
        feed = {"input_ids": padded, "attention_mask": mask, "token_type_ids": np.zeros_like(padded)}
        vectors[rows] = unit(np.einsum("bt,btd->bd", mask.astype(np.float32), session.run(None, feed)[0]))
    *of_essays, of_prompts = np.split(vectors, np.cumsum([len(each) for each in split]))
    own = of_prompts[prompts.index.get_indexer(essays.prompt_id)]
    return [unit(each.mean(axis=0)) @ prompt for each, prompt in zip(of_essays, own, strict=True)]


if __name__ == "__main__":
    name, essay_table, prompt_table, output = sys.argv[1:]
    frame = pd.read_csv(essay_table)
    peer = {"tfidf": tfidf, "encoder": encoder}[name]
    frame["score"] = peer(frame, pd.read_csv(prompt_table, index_col="prompt_id").prompt)
    frame[["essay_id", "score"]].to_csv(output, index=False)
