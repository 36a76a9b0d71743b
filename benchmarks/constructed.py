"""Faults built into real essays, for measuring the flags and drift detection."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from benchmarks.sets import EssaySet, essay_set
from onprompt.essay import Essay

CASES_PER_SET = 200

# Model-written, in Spanish, French, German, Italian, Portuguese, Dutch, Polish, Turkish, Russian and Chinese.
FOREIGN = (
    "Creo que los estudiantes no deberían llevar el móvil a clase, porque se distraen y no escuchan.",
    "Je pense que les vacances sont importantes, parce que nous pouvons passer du temps avec notre famille.",
    "Meiner Meinung nach sollten alle Schüler Sport treiben, weil Bewegung gesund ist und Spaß macht.",
    "Secondo me la scuola dovrebbe cominciare più tardi, perché la mattina siamo tutti troppo stanchi.",
    "Eu acho que o trabalho voluntário ajuda a comunidade e ensina os jovens a ser mais responsáveis.",
    "Ik vind dat leerlingen zelf hun projecten moeten kiezen, want dan werken ze veel harder.",
    "Uważam, że nauka w domu jest wygodna, ale brakuje wtedy kolegów i rozmowy z nauczycielem.",
    "Bence öğrenciler boş zamanlarında kitap okumalı, çünkü okumak hayal gücünü geliştirir.",
    "Я считаю, что каждый человек сам выбирает свой характер, хотя семья тоже сильно влияет на него.",
    "我认为学生应该多参加课外活动，因为这样可以交到朋友，也能学到课本上没有的东西。",
)


@dataclass(frozen=True)
class Case:
    """A real essay, and a real essay written to another prompt."""

    prompt: str
    sentences: list[str]
    stranger: list[str]
    random: Random

    def essay(self, *parts: str) -> Essay:
        return Essay("", " ".join(parts), prompt=self.prompt)

    def spliced(self, count: int) -> tuple[Essay, range]:
        """The essay with consecutive sentences of the stranger's put in, and the characters they take up."""
        first = self.random.randint(0, max(len(self.stranger) - count, 0))
        at = self.random.randint(1, len(self.sentences))
        before, passage = " ".join(self.sentences[:at]), " ".join(self.stranger[first : first + count])
        return self.essay(before, passage, *self.sentences[at:]), range(
            len(before) + 1, len(before) + 1 + len(passage)
        )

    def reworded(self, share: float) -> Essay:
        """The essay with some of its words replaced."""
        others = " ".join(self.stranger).split()
        words = " ".join(self.sentences).split()
        return self.essay(
            *(self.random.choice(others) if self.random.random() < share else word for word in words)
        )


def cases(name: str, fewest_sentences: int = 5) -> Iterator[Case]:
    essays: EssaySet = essay_set(name)
    split, random = essays.texts.split, Random(1)
    usable = [at for at, sentences in enumerate(split) if len(sentences) >= fewest_sentences]
    for at in random.sample(usable, min(CASES_PER_SET, len(usable))):
        other = random.choice([each for each in usable if essays.own[each] != essays.own[at]])
        own, stranger = ([sentence.text for sentence in split[each]] for each in (at, other))
        yield Case(essays.marked.prompts[at], own, stranger, Random(at))
