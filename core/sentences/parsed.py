"""From a parser's tokens to a tree, keeping account of the words that the tree leaves out."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..corpus.casing import lower
from ..corpus.parse_service import Parse
from ..corpus.relations import CONTENT_TAGS, NOUN, Dependency, Token, Word
from .lexicon import Lexicon
from .tree import Tree

WordKind = Literal["content", "negation", "pronoun", "number", "function word"]

_NEGATIONS = {
    "en": "not n't never no nobody nothing none neither nor nowhere without",
    "gl": "non nunca xamais ninguén nada ningún nin tampouco sen",
}
_GALICIAN_ARTICLES = {
    **dict.fromkeys(("o", "a", "os", "as"), "o"),
    **dict.fromkeys(("un", "unha", "uns", "unhas"), "un"),
}
"""The authors' counts, `gl-depfunc`, have only nouns and verbs."""
FORM = re.compile(r"\w+(?:-\w+)*")


class TextWord(NamedTuple):
    """A word of the text, other than punctuation. *Do* is two of them, *de* and *o*."""

    form: str
    lemma: str
    tag: str
    """Its universal tag."""
    kind: WordKind
    position: int | None
    """Its place in the tree's `words`, or None if the tree leaves it out."""
    head: int | None = None
    """Its head's place among the text's words, as the parser has it."""
    label: str = ""
    """The parser's name for that dependency."""
    is_correctable: bool = True
    """False for a word that the text has and its given lemmas lack."""


def from_parse(parse: Parse, lexicon: Lexicon) -> tuple[Tree, tuple[TextWord, ...]]:
    """Return the tree of the content words, under the first sentence's root, and all the words."""
    words: list[Word] = []
    dependencies: list[Dependency] = []
    text: list[TextWord] = []
    root = None
    for tokens, links in parse:
        content = [place for place, token in enumerate(tokens) if token.upos in CONTENT_TAGS]
        position = {place: number for number, place in enumerate(content, len(words))}
        words += [_word(tokens[place], lexicon) for place in content]
        dependencies += [Dependency(position[h], relation, position[d]) for h, relation, d in links]
        text += list(_text_words(tokens, position, words, len(text), lexicon))
        if root is None and content:
            tops = set(content) - {link.dependent for link in links}
            root = position[min(tops or content, key=lambda place: (_depth(tokens, place), place))]
    return Tree(tuple(words), tuple(dependencies), root), tuple(text)


def bag_of_words(text: str, lexicon: Lexicon) -> tuple[Tree, tuple[TextWord, ...]]:
    """Return a text's content words with no parser, each under its commonest tag in the space."""
    words: list[Word] = []
    written = []
    for form in FORM.findall(lower(text, lexicon.language)):
        word = looked_up(form, lexicon)
        if word.tag in CONTENT_TAGS:
            word = word._replace(position=len(words))
            words.append(Word(word.lemma, word.tag))
        written.append(word)
    return Tree(tuple(words)), tuple(written)


def looked_up(form: str, lexicon: Lexicon) -> TextWord:
    """Return a form as a word outside any tree, under its commonest lemma and tag in the space."""
    key = lower(form, lexicon.language)
    if readings := lexicon.readings(key):
        lemma, tag, _ = readings[0]
    elif lexicon.language == "gl" and key in _GALICIAN_ARTICLES:
        lemma, tag = _GALICIAN_ARTICLES[key], "DET"
    else:
        lemma, tag = (key, "NUM") if key.isdigit() else lexicon.known_reading(Word(key, NOUN))
    return TextWord(form, lemma, tag, _kind(lemma, tag, lexicon), None)


def words_of(tree: Tree, lexicon: Lexicon) -> tuple[TextWord, ...]:
    """Return a tree's lemmas as if they were the text."""
    return tuple(
        TextWord(lemma, lemma, tag, _kind(lemma, tag, lexicon), position)
        for position, (lemma, tag) in enumerate(tree.words)
    )


def _word(token: Token, lexicon: Lexicon) -> Word:
    word = Word(lower(token.lemma, lexicon.language), CONTENT_TAGS[token.upos])
    return word if token.upos == "PROPN" else lexicon.checked(word, token.form)


def _text_words(
    tokens: Sequence[Token],
    positions: dict[int, int],
    words: Sequence[Word],
    first: int,
    lexicon: Lexicon,
) -> Iterator[TextWord]:
    kept = [place for place, token in enumerate(tokens) if token.upos != "PUNCT"]
    numbers = {place + 1: number for number, place in enumerate(kept, first)}
    for place in kept:
        token, position = tokens[place], positions.get(place)
        lemma = lower(token.lemma, lexicon.language) if position is None else words[position].lemma
        kind, head = _kind(lemma, token.upos, lexicon), numbers.get(token.head or 0)
        yield TextWord(token.form, lemma, token.upos, kind, position, head, token.deprel)


def _kind(lemma: str, tag: str, lexicon: Lexicon) -> WordKind:
    if tag not in ("NOUN", "PROPN") and lemma in _NEGATIONS.get(lexicon.parser[-2:], "").split():
        return "negation"
    if tag in CONTENT_TAGS:
        return "content"
    return "pronoun" if tag == "PRON" else "number" if tag == "NUM" else "function word"


def _depth(tokens: Sequence[Token], place: int) -> int:
    depth = 0
    while (head := tokens[place].head) and depth < len(tokens):
        place, depth = head - 1, depth + 1
    return depth
