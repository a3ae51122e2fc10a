"""What a heading suggests that a column holds. The values must bear it out."""

import re
from collections.abc import Callable
from functools import partial

from ..tables import headers
from ..tables.headers import parts, word_set
from ..tables.options import ColumnRole

_MEAN = word_set("mean means average averaged avg media medias promedio")
_CENTRE = _MEAN | word_set(
    """median mediana gold consensus consenso majority adjudicated final aggregate agreed resolved
    reconciled discussion"""
)
_SPREAD = word_set(
    """sd se sem std stdev stddev stderr var variance varianza variancia deviation desviacion desvio
    desv dt dp iqr ci ic error spread dispersion dispersao"""
)
_SUMMARY = _SPREAD | word_set(
    """sum suma soma total totals totais totales count counts n num nr minimum maximum min max
    mode moda range rango amplitude diff difference agreement pvalue"""
)
_RESCALED = word_set(
    "z zscore zscores norm normed normalized normalised scaled rescaled standardized"
)
_TIMING = word_set(
    """time times rt rts ms msec sec secs seconds duration duracion duracao latency elapsed tempo
    tiempo segundos minutes minutos date data fecha timestamp"""
)
_SURENESS = word_set("confidence certainty difficulty confianza confianca seguridade certeza")
ASPECTS = word_set(
    """acceptability grammaticality naturalness plausibility fluency adequacy meaning coherence
    typicality familiarity concreteness imageability valence arousal quality likert rel ratings
    scores judgments judgements aceptabilidade aceptabilidad aceitabilidade naturalidade naturalidad
    slider grammar preservation relevance consistency clarity complexity synonymy aptness
    plausibilidad plausibilidade familiaridad familiaridade claridad claridade clareza fluidez
    gramaticalidad gramaticalidade coherencia coerencia"""
)
_A_QUALITY = re.compile(r"[a-z]{5,}(ness|[ia]lity|icity|[ia]lidade?)")
_SERIES = ASPECTS | headers.RATER_WORDS | headers.RATING_WORDS
_OF_A_TRIAL = _SURENESS | word_set(
    """order orde orden ordem presentationorder trial position slot block bloque bloco
    session sesion sessao round repetition page slide side swapped flipped comment comments
    comentario note notes feedback correct accuracy status device browser ip batch hit assignment"""
)
_CONDITION = word_set("condition conditions cond condicion condicao factor manipulation treatment")
_FILLER = re.compile(r"fill|distrac?t|recheo|relleno|practi|catch|attention|check", re.IGNORECASE)
_PRACTICE = re.compile(
    r"(?:practi[cs]e|pr[aá]c?tica|warm.?up)(?:[-_ ]?(?:trials?|\d+))?",
    re.IGNORECASE,
)
_LIKE_PRACTICE = re.compile(
    r"(?:(?:is )?prac(?:ti[cs]e|t|tica)?|warm ?up|train(?:ing)?|example|e[xj]emplo|"
    r"familiari[sz]ation|entrenamiento|adestramento|treino|treinamento|"
    r"calent\w*|quecemento|aquecimento)"
    r"(?: (?:trials?|item|block|phase|\d+))*"
)
_CHECK = re.compile(
    r"(?:is)?(?:catch|att(?:entio)?n|check|atenc(?:ion|ao)|compreh?ens(?:ion|ao))"
    r"(?:check|trial|item|question)?s?\d*"
)
_A_PERSONS_CODE = re.compile(
    r"^(input )?(id|token)( input)?$|(prolific|worker|mturk|participant|your) (p?id|code)"
)
_A_TEST = re.compile(r"(pilot )?((test)+(e|ing)?|prueba|proba|debug|preview)( \w+){0,2}")
_OUTCOME = _SURENESS | word_set("correct accuracy acc comment comments status")
_DROPS = re.compile(
    r"(is)?(exclu|inclu|reject|discard|descart|outlier|valid|keep|drop)\w{0,5}(reason)?|filter|"
    r"can(no)?t(judge|decide)"
)
_AMENDS = word_set("corrected correction revised recoded corrixida corregida corrigida")
_AS_A_NAME = word_set("sd se sem dt dp var ci min max m bert len elmo")
"""These are also people's names or initials."""
_BACKGROUND = word_set(
    """age idade edad year years ano anos gender sex xenero genero sexo consent consentimento
    consentimiento duration duracion duracao progress finished status latitude longitude rt ms
    seconds time education native language nativespeaker speaker l1 lingua lengua idioma materna
    country proficiency fluent english dialect region handedness bilingual bilingue attention check
    catch practice example score total points escolaridade escolaridad nivel estudios estudos
    prof edu educ"""
)
_SMALL_WORDS = word_set("in of your de en em tu sua seu taken level informed first birth study")
_ABOUT_THE_RESPONDENT = re.compile(
    r"how old are you|how many (years|languages)|native (language|speaker)|mother tongue|"
    r"your (age|gender|sex|first language|level|education|proficiency|nationality|prolific)|"
    r"(agree|consent|wish|want) to (take part|participat)|\b(i|you) consent|informed consent|"
    r"years (of age|old)|(are you|i am) (at least |over )?18|l[ei]ngua (materna|nativa)|"
    r"[fh]a[b]?lante nativ|ace[pi]t[oa]s? participar|c[ou]antos anos|quantos anos|"
    r"\b(tu|tua|su|sua|seu|teu) (edad|idade|[gx]enero|sexo)( \w+){0,3}$|\b(tu|su|seu|teu) nivel|"
    r"consentimi?ento informado|"
    r"(rate|describe|is) your |how \w+ (do|have) you (speak|read|use|live|lived|studied)\b|"
    r"(this|the|este|esta|deste|desta) (survey|experiment|questionnaire|[cq]uestionario|encuesta|"
    r"enquisa)|this (study|task)|^(please|por favor) (answer|select|choose|mark|rate|give) \w*\d|"
    r"attention check|\byou( a?re| still)* paying attention|"
    r"(please|por favor) (select|choose|selec\w+|marque) \w+$|"
    r"\blanguages? do you|(how many|c[ou]antas|quantas) (hours|horas)|"
    r"^(practice|example|exemplo|ejemplo|practica)( \d+)?( \w+)?$"
)
_YOUR = word_set(
    """your yourself tu tus teu tua usted vostede languages idiomas linguas nivel estudios speak
    falo hablo"""
)


def _has(heading: str, names: frozenset[str]) -> bool:
    """A word counts in a heading of a few words, and never inside a sentence."""
    words = (*parts(heading), headers.key(heading))
    return len(headers.words(heading)) <= 5 and not names.isdisjoint(words)


def _any_of(words: str, shared: frozenset[str] = frozenset()) -> Callable[[str], bool]:
    """Return the test of whether a heading has one of these words."""
    return partial(_has, names=word_set(words) | shared)


def is_mean(heading: str) -> bool:
    """Return whether a heading names a mean, in a word, as "Plausibility (M)" or as MOS."""
    return (
        _has(heading, _MEAN)
        or heading.endswith(("(M)", "M (SD)"))
        or bool(re.match("MOS(_|$)", heading))
    )


is_condition = partial(_has, names=_CONDITION)
is_list = _any_of("list lista group grupo version survey form")
is_measure = _any_of(
    """freq frequency frecuencia frequencia zipf length len lonxitude longitud comprimento nchar
    chars characters letters syllables tokens nwords words palabras palavras letras silabas
    distance dist cosine cos pmi surprisal logprob cloze
    prob probability perplexity pred predicted prediction bert glove w2v word2vec lsa elmo fasttext
    overlap rank fold split version offset span idx position conc
    start end age idade edad year ano""",
    _TIMING | _SURENESS,
)
"""A number that no rater gave, such as a length or a time."""
is_question = _any_of(
    """question aspect dimension criterion criteria measure metric task scale attribute property
    pregunta pergunta aspecto dimensao criterio tarefa tarea escala"""
)
"""A column that says which question a row answers."""
is_beside_a_sentence = _any_of(
    """context contexto question prompt instruction instructions translation gloss source title name
    comment comments comentario comentarios note notes feedback explanation reason browser
    preamble lead""",
    _TIMING,
)
"""Text that goes with a sentence, and is not a second one."""
may_be_a_factor = _any_of("order orde orden ordem position posicion posicao side")
"""A trial's place that may as well name a factor, as “order” may."""
names_a_kind = _any_of(
    "type kind phase stage part section block task trial label set tipo fase bloque", _CONDITION
)
"""A column that sorts trials into kinds. In any other, “practice” is just a word."""
_SYSTEMS = word_set(
    "gpt chatgpt llm llama gemini mistral qwen deepseek opus sonnet sbert system auto automatic"
)
is_a_run = _any_of("list lista experiment exp experimento")
"""A part of a study whose participants may be numbered from 1 again."""


def names_a_system(name: str) -> bool:
    """Return whether a name is a known system's, or ends in a size such as "-7B"."""
    return _has(name, _SYSTEMS) or bool(re.search(r"[A-Za-z]{4}[-_ ][\d.]+[Bb]\b", name[:200]))


def is_summary(heading: str) -> bool:
    """Return whether a heading names a statistic of ratings other than their centre."""
    if heading.lower().endswith(("m (sd)", "mean (sd)")):
        return False
    # "Mean.Sum" is the mean over everyone, beside those of groups.
    names = _SUMMARY - {"sum", "total"} if is_mean(heading) else _SUMMARY
    return _has(heading, names) or headers.key(heading) == "p"


def is_rescaled(heading: str) -> bool:
    """Return whether a heading names ratings that were put on another scale."""
    return _has(heading, _RESCALED) and len(headers.key(heading)) > 1


def may_be_a_name(heading: str) -> bool:
    """Return whether a heading such as "Max" or "SD" could also be a rater's name."""
    return headers.key(heading) in _AS_A_NAME


def is_score(heading: str) -> bool:
    """Return whether a heading names a rating, what was rated, or the centre of ratings."""
    quality = len(headers.words(heading)) == 1 and _A_QUALITY.fullmatch(headers.key(heading))
    return (
        bool(quality) or is_mean(heading) or _has(heading, _CENTRE | ASPECTS | headers.RATING_WORDS)
    )


def is_of_a_trial(heading: str) -> bool:
    """Return whether a heading names a fact about one answer, and not about its item."""
    return _has(heading, _OF_A_TRIAL | _TIMING) and not is_condition(heading)


def is_a_time(heading: str) -> bool:
    """Return whether a heading names a time. Over words, "tempo" is a verb's tense."""
    return _has(heading, _TIMING)


def is_an_outcome(heading: str) -> bool:
    """Return whether a heading names something that comes of an answer, and cannot cause it."""
    return _has(heading, _OUTCOME | _TIMING) or is_score(heading) or is_rescaled(heading)


def names_a_centre(name: str) -> bool:
    """Return whether a rater's whole name is that of a mean, or of an agreed answer."""
    return headers.key(name) in _CENTRE


def marks_exclusion(heading: str) -> bool:
    """Return whether a heading names a flag for the rows to keep or to drop."""
    return bool(_DROPS.fullmatch(headers.key(heading))) or marks_a_check(heading)


def amends(heading: str) -> bool:
    """Return whether a heading names ratings that were put right afterwards."""
    return _has(heading, _AMENDS)


def names_no_person(name: str) -> bool:
    """Return whether a rater's name is that of a fact about the items, such as "n_words"."""
    is_a_word = (
        len(name) > 3 and not any(map(str.isdigit, name)) and name.islower() and " " not in name
    )
    is_a_fact = is_summary(name) or is_measure(name) or headers.is_design(name)
    return is_a_word and is_a_fact and "@" not in name and not may_be_a_name(name)


def names_a_person(heading: str) -> bool:
    """Return whether a heading or a form's field asks who is answering."""
    is_a_code = _A_PERSONS_CODE.search(" ".join(parts(heading)))
    return bool(is_a_code or headers.find([heading], ColumnRole.RATER))


def names_a_test(name: str) -> bool:
    """Return whether a rater's name is one that experimenters give their own trial runs."""
    return bool(_A_TEST.fullmatch(" ".join(parts(name))))


def marks_a_filler(cell: str) -> bool:
    """Return whether a cell calls its trial a filler, practice or a check."""
    return len(cell) < 20 and bool(_FILLER.match(cell))


def marks_practice(cell: str) -> bool:
    """Return whether a kind of trial is practice."""
    return bool(_PRACTICE.fullmatch(cell))


def mentions_practice(cell: str) -> bool:
    """Return whether a label such as "GuidedPractice2" has a word for practice in it."""
    return len(cell) < 30 and any(map(marks_practice, parts(cell)))


def may_mark_practice(cell: str) -> bool:
    """Return whether a cell is a word for practice that has other uses too."""
    worded = len(cell) < 30 and cell[:1].isalpha()
    return worded and bool(_LIKE_PRACTICE.fullmatch(" ".join(parts(cell))))


def labels_practice(question: str) -> bool:
    """Return whether a question begins like "Example 1: …", or ends in a code like "check2"."""
    label, *rest = re.split(r":| - ", re.sub(r"^\w+\. ", "", question), maxsplit=1)
    code = question.rpartition(" ")[2]
    # In "train - tiger", the label is the first word of a pair.
    is_labelled = bool(rest) and (" " in rest[0].strip() or ":" in question)
    is_coded = code[-1:].isdigit() and (may_mark_practice(code) or marks_a_check(code))
    return is_coded or (is_labelled and may_mark_practice(label))


def names_practice(heading: str) -> bool:
    """Return whether a heading names a flag for practice trials."""
    return marks_practice(headers.key(heading).removeprefix("is"))


def marks_a_check(text: str) -> bool:
    """Return whether a heading or a cell names a check of attention."""
    return bool(_CHECK.fullmatch(headers.key(text)))


def marks_no_item(code: str) -> bool:
    """Return whether a question's code is that of practice or of a check of attention."""
    start = re.match(r"practi|warm|attn|attention|catch|check|example", headers.key(code))
    return bool(start) or may_mark_practice(code)


def is_total(cell: str) -> bool:
    """Return whether a cell could label a row of means or totals."""
    return cell == "M" or (len(headers.words(cell)) <= 3 and _has(cell, _CENTRE | _SUMMARY))


def is_background(question: str) -> bool:
    """Return whether the whole of a survey's question is about the respondent or the response."""
    words = {word for word in parts(question) if not word.isdecimal()} - _SMALL_WORDS
    if 0 < len(words) <= 3 and words <= _BACKGROUND | _MEAN:
        return True
    return bool(_ABOUT_THE_RESPONDENT.search(" ".join(headers.words(question))))


def names_a_language(heading: str) -> bool:
    """Return whether a heading may name the items' language as well as the rater's."""
    return headers.key(heading) in ("language", "lingua", "lengua", "idioma", "dialect")


def may_be_background(question: str) -> bool:
    """Return whether a question speaks of "your" something, or has a word of the background."""
    return not (_YOUR | _BACKGROUND).isdisjoint(headers.words(question))


def template(heading: str) -> tuple[str, ...]:
    """Return what the headings of a series share: "r1" and "r2", or "Rating (Ana)" and others."""
    words = list(parts(heading))
    numbers = [n for n, word in enumerate(words) if word.isdecimal()]
    # Of two numbers, as in "r2_q1", one is the rater's and the other a question's.
    own = [n for n in numbers if n and words[n - 1] in headers.RATER_WORDS] or numbers
    rest = [n for n, word in enumerate(words) if word not in _SERIES]
    if own:
        del words[own[-1]]
    elif len(rest) == 1 < len(words) and not is_score(words[rest[0]]):
        del words[rest[0]]  # What is left is a name.
    return tuple(words)
