"""What a whole question, screen or remark says, in the app's four languages."""

import re

from ..tables import headers
from ..tables.headers import word_set
from .vocabulary import ASPECTS

_CHOOSE = "select|choose|pick|tick|marque|marca|selec\\w+|escoll[ae]|elija|elige|escolh[ae]"
_TELLS_THE_ANSWER = re.compile(
    r"attention check|you a?re paying attention|(control|prueba|proba|teste|pregunta) de atenc|"
    rf"(^|please |por favor )({_CHOOSE})( \w+){{0,3}} (\d+$|\d+ (here|if|aqui|para)\b|"
    r"op[ct][ia]on?\b|strongly (dis)?agree)|"
    rf"\b({_CHOOSE})( \w+){{1,4}} ((for|on|in) this (row|item|line|question)\b|"
    rf"to (show|prove) (that )?you|so (that )?we know)|\b(atenc\w+|attention) ({_CHOOSE})\b"
)
_BIDS = re.compile(
    rf"\b({_CHOOSE}|press|click|answer|rate|mark|give|puls[ae]|prem[ae]|respond[ae]|se[nñ]al[ae]|"
    r"sinal[ae]|assinale)( \w+){0,5}$"
)
_OF_A_RANGE = re.compile(r"\b(from|between|desde|entre)\b")
_A_SCREEN = re.compile(
    r"\b(continu[ea]r?|welcome|press|click|thanks|thank you|instruc\w+|consent\w*|begin|ready|"
    r"break|pausa|descanso|b[ei]+[nm] ?v[eni]+d[oa]s?|gra[cz]i?as|obrigad[oa]|puls[ae])\b"
)
_ADDRESSES = re.compile(
    r"^(please|rate|indicate|indique|indica|valore|avalie)\b|"
    r"\b(instructions|instrucc?i?o[ne]e?s|task|tarea|tarefa|sentences|frases|oracion(e?s)|"
    r"survey|questionnaire|[cq]uestionario|encuesta|enquisa)\b"
)
_PERSONS = word_set(
    "i my you your please yo mi me soy tu su usted eu meu minha sou teu tua seu sua vostede voce"
)
_NO_ANSWER = re.compile(
    r"can ?n?o?t (decide|tell|judge|say)|(don t|do not) know|unsure|not sure|undecid|skip|"
    r"\b(non?|nao) ((lo |o )?(se|sei|sabe)\b|(\w+ )?decid)"
)
_INSTRUCTING = ASPECTS | word_set(
    """sentence sentences pair pairs statement statements following rate indicate please frase
    frases oracion oracions oraciones oracao oracoes pares parellas siguientes seguintes valora
    valore avalia avalie indica indique similarity relatedness"""
)
_YES_OR_NO = word_set("yes no si sí sim non não nao true false verdadero verdadeiro falso")


def tells_the_answer(text: str) -> bool:
    """Return whether a question or a sentence is a check, such as "Please select 2"."""
    return _says(_TELLS_THE_ANSWER, text[-200:])


def bids(text: str, answer: str) -> bool:
    """Return whether a sentence bids its reader give this answer, as "Press 4 now" does."""
    said, wanted = (f" {' '.join(headers.words(each))} " for each in (text[-200:], answer))
    before = (_BIDS.search(part) for part in said.split(wanted)[:-1])
    return any(bid and not _OF_A_RANGE.search(bid[0]) for bid in before)


def may_be_a_screen(text: str) -> bool:
    """Return whether a text may be a welcome, a break or the like, which nobody rates."""
    return _says(_A_SCREEN, text)


def addresses_the_rater(text: str) -> bool:
    """Return whether a statement bids the rater say something, or speaks of the task itself."""
    return _says(_ADDRESSES, text)


def has_a_person(text: str) -> bool:
    """Return whether a text says "I" or "you", as a question about the respondent does."""
    return not _PERSONS.isdisjoint(headers.words(text))


def declines_to_answer(remark: str) -> bool:
    """Return whether a short remark says that the rater could not decide."""
    return len(remark) < 40 and _says(_NO_ANSWER, remark)


def instructs(stem: str) -> bool:
    """Return whether the stem of a grid asks for ratings, and is not itself what is rated."""
    return "?" in stem or stem.endswith(":") or not _INSTRUCTING.isdisjoint(headers.words(stem))


def are_yes_and_no(words: set[str]) -> bool:
    """Return whether these answers, in lower case, are those of a question of yes or no."""
    return words <= _YES_OR_NO


def _says(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(" ".join(headers.words(text))))
