"""Small parsed texts, made up for the tests."""

import random

from core.corpus.blocks import Block, read_blocks
from core.corpus.conllu import read_tokens, sentences
from core.corpus.streams import corpus_files


def conllu(*written):
    """Each sentence is words such as `won/win/VERB/0/root`. A range is written `2-3/do`."""
    lines = []
    for sentence in written:
        number = 0
        for word in sentence.split():
            fields = word.split("/")
            if len(fields) == 2:
                lines.append("\t".join([*fields, *"________"]))
                continue
            number += 1
            form, lemma, tag, head, label, *misc = fields
            row = [str(number), form, lemma, tag, "_", "_", head, label, "_", *(misc or "_")]
            lines.append("\t".join(row))
        lines.append("")
    return "\n".join(lines) + "\n"


def read_files(*paths):
    blocks = read_blocks(corpus_files(paths))
    return [sentence for block in blocks for sentence in sentences(read_tokens(block))]


def read(text):
    return sentences(read_tokens(Block("sample.conllu", 1, text.encode())))


GALICIAN = conllu(
    "A/o/DET/2/det nena/neno/NOUN/3/nsubj colleu/coller/VERB/0/root o/o/DET/5/det "
    "balón/balón/NOUN/3/obj 6-7/do de/de/ADP/8/case o/o/DET/8/det "
    "veciño/veciño/NOUN/5/nmod/SpaceAfter=No ././PUNCT/3/punct",
    "Xoán/Xoán/PROPN/2/nsubj colle/coller/VERB/0/root un/un/DET/4/det "
    "balón/balón/NOUN/2/obj/SpaceAfter=No ././PUNCT/2/punct",
)


def random_corpus(seed, size=300):
    """Text, and its dependencies as (head, relation, dependent), with words of skewed frequency."""
    chance = random.Random(seed)

    def pick(stem, kinds):
        return f"{stem}{int(kinds * chance.random() ** 2)}"

    written, links = [], []
    for _ in range(size):
        subject, verb, adjective, thing = pick("n", 25), pick("v", 9), pick("a", 6), pick("n", 25)
        written.append(
            f"{subject}/{subject}/NOUN/2/nsubj {verb}s/{verb}/VERB/0/root "
            f"{adjective}/{adjective}/ADJ/4/amod {thing}/{thing}/NOUN/2/obj"
        )
        links += [
            ((verb, "VERB"), "subj", (subject, "NOUN")),
            ((verb, "VERB"), "obj", (thing, "NOUN")),
            ((thing, "NOUN"), "amod", (adjective, "ADJ")),
        ]
    return conllu(*written), links
