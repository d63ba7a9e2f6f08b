"""Five short lessons on model-written texts. A test holds each takeaway against the models."""

from dataclasses import dataclass

from webapp.examples import EXAMPLES


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    texts: tuple[str, str]
    takeaway: str
    languages: tuple[str, str] = ("en", "en")
    measure: str = "total"


LESSONS = {
    "length": Lesson(
        "Length",
        "“Car” and “information” are about equally common. Does one hold the eyes longer?",
        (
            "She asked about the car at the front desk.",
            "She asked about the information at the front desk.",
        ),
        "Long words hold the eyes longer, even when they are just as familiar. Only a few "
        "letters are seen sharply at once, so a long word often needs a second look.",
    ),
    "frequency": Lesson(
        "Frequency",
        "“Horse” and “stoat” have five letters each. Which one takes longer?",
        (
            "The children saw a horse near the river.",
            "The children saw a stoat near the river.",
        ),
        "At the same length, the rare word takes longer. The more often we have met a word, "
        "the sooner we recognise it.",
    ),
    "skipping": Lesson(
        "Skipping",
        "Do your eyes land on every word? Which of these would you jump over?",
        (
            "We put it in a box at the top of the shed.",
            "Workers carried enormous wooden crates across crowded harbour streets.",
        ),
        "Short, common words are skipped far more often than long ones. They can be recognised "
        "from the corner of the eye, while it still rests on the word before.",
        measure="skipped",
    ),
    "languages": Lesson(
        "One text, two languages",
        "The same story in English and in Finnish. Which has the slower words?",
        (EXAMPLES["en"], EXAMPLES["fi"]),
        "Finnish says it in fewer, longer words, which take longer on average. So words a "
        "minute cannot say which language is read faster.",
        languages=("en", "fi"),
    ),
    "limits": Lesson(
        "Where the model fails",
        "Read both aloud. In which one did you stumble, and at which word?",
        (
            "The girl told the story cried all evening.",
            "The girl who was told the story cried all evening.",
        ),
        "In the first, readers take “told” for what the girl did, and have to start again at "
        "“cried”. The model adds under a tenth of a second to that word. At most it finds the "
        "word unexpected: it builds no sentence, so it never has to take one apart.",
    ),
}
