"""Words per second of spaCy's small English pipeline on one core: the speed to compare against.

It only tags and parses, which a discourse parser must do before its own work starts.
Needs spacy, spacy-model-en_core_web_sm and click.

Usage: python spacy_speed.py FILE   (one paragraph a line; prints one JSON line)
"""

import json
import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy  # noqa: E402  (the thread limits must be set first)

with open(sys.argv[1], encoding="utf-8") as file:
    paragraphs = [line.strip() for line in file if line.strip()]
words = sum(len(paragraph.split()) for paragraph in paragraphs)
pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
list(pipeline.pipe(paragraphs[:20]))

start = time.process_time()
for _ in pipeline.pipe(paragraphs, batch_size=64):
    pass
print(json.dumps({"words": words, "wordsPerSecond": round(words / (time.process_time() - start))}))
