import unicodedata

import pytest

from core.bert.alignment import is_guessed, locate, read, read_pair
from core.datasets.records import Pair, Sentence


def marked(text, lemmas):
    """The text with each lemma's word in brackets, numbered in the lemmas' order."""
    spans = locate(text, tuple(lemmas.split("@")))
    found = sorted(((span, number) for number, span in enumerate(spans, 1) if span), reverse=True)
    for (start, end), number in found:
        text = f"{text[:start]}[{number} {text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("lemmas", "expected"),
    [
        ("dog@bite@dog", "the [1 dog] [2 bites] the [3 dog]"),
        ("cook@cook@cook", "the [1 cooks] [2 cook] a [3 cook]"),
        ("builder@build@building", "[1 Builders] [2 build] [3 buildings]."),
        ("gato@beber@auga", "o [1 gato] [2 bebe] [3 auga]"),
        ("avó@ler@xornal", "¿O [1 avó] [2 le], «o [3 xornal]»?"),
        ("arbol@dar@sombra", "el [1 árbol] [2 da] [3 sombra]"),
        ("team@win@match", "The [1 team] has [2 won] a [3 match]!"),
        ("child@go@home", "the [1 children] [2 went] [3 home]"),
        ("woman@buy@car", "the [1 women] have [2 bought] a red [3 car]"),
        ("woman@have@car", "the [1 woman]'s son [2 has] a [3 car]"),
        ("lobo@ser@animal", "o [1 lobo] [2 é] un [3 animal]"),
        ("veciño@ir@feira", "os [1 veciños] [2 van] á [3 feira]"),
        ("can@dar@volta", "o [1 can] do pastor [2 deu] unha [3 volta]"),
        ("homme@aimer@eau", "l'[1 homme] [2 aime] l’[3 eau]"),
        ("mestra@sexplicar@lecion", "a [1 mestra] [2 explica] a [3 lección]"),
        ("tren@chegar", "[2 chegou] o [1 tren]"),
        ("child@eat@ice_cream", "a [1 child] [2 eats] [3 ice cream]"),
        ("猫@吃@鱼", "[1 猫][2 吃]了[3 鱼]"),
        ("кошка@ловить@мышь", "[1 Кошка] [2 ловит] [3 мышь]"),
        ("cat@devour@fish", "the [1 cat] quickly ate the [3 fish]"),
        ("cat@eat@fish", ""),
    ],
)
def test_lemmas_find_their_words(lemmas, expected):
    text = expected.replace("]", "")
    for number in "123":
        text = text.replace(f"[{number} ", "")
    assert marked(text, lemmas) == expected


def words(reading):
    return [span and reading.text[slice(*span)] for span in reading.spans]


def test_decomposed_accents_and_extra_spaces_do_not_shift_a_word():
    text = unicodedata.normalize("NFD", "  o avó   merca café ")
    reading = read(Sentence(text, ("avó", "mercar", "café"), "S V O"))
    assert reading.text == "o avó merca café"
    assert words(reading) == ["merca", "avó", "café"]


@pytest.mark.parametrize(
    ("text", "lemmas", "pattern", "expected"),
    [
        ("old men sell new hats", "old man sell new hat", "A S V A O", ["sell", "men", "hats"]),
        ("men sing and cats do too", "man sing cat", "S V S", ["sing", "men", None]),
        ("sell hats", "sell hat", "V O", ["sell", None, "hats"]),
        ("red hat", "red hat", "A N", [None, None, None]),
    ],
)
def test_the_pattern_says_which_word_is_which(text, lemmas, pattern, expected):
    assert words(read(Sentence(text, tuple(lemmas.split()), pattern))) == expected


def test_three_content_words_without_lemmas_are_subject_verb_and_object():
    pair = Pair("1", Sentence("El perro muerde un hueso."), Sentence("los perros comen carne"))
    assert is_guessed(pair)
    assert [words(side) for side in read_pair(pair)] == [
        ["muerde", "perro", "hueso"],
        ["comen", "perros", "carne"],
    ]


@pytest.mark.parametrize("text", ["A man is dancing", "the old dog bites a bone", "dogs bark"])
def test_other_sentences_without_lemmas_are_not_guessed_at(text):
    pair = Pair("1", Sentence("the dog bites a bone"), Sentence(text))
    assert [words(side) for side in read_pair(pair)] == [[None] * 3] * 2
