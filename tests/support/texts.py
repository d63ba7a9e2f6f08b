"""Model-written test texts."""

import random

import numpy as np

PREDICTED = (
    "ffd_ms ffd_sd_ms trt_ms trt_sd_ms fix_prob expected_ms "
    "ffd_low_ms ffd_high_ms trt_low_ms trt_high_ms"
).split()

SENTENCES = {
    "ar": "يقرأ الأطفال كتابا جديدا في المدرسة كل صباح.",
    "ca": "Els nens llegeixen un llibre nou a l'escola cada matí.",
    "cs": "Děti si každé ráno ve škole čtou novou knihu.",
    "da": "Børnene læser en ny bog i skolen hver morgen.",
    "de": "Die Kinder lesen jeden Morgen ein neues Buch in der Schule.",
    "el": "Τα παιδιά διαβάζουν ένα νέο βιβλίο στο σχολείο κάθε πρωί.",
    "en": "The children read a new book at school every morning.",
    "es": "Los niños leen un libro nuevo en la escuela cada mañana.",
    "et": "Lapsed loevad igal hommikul koolis uut raamatut.",
    "fi": "Lapset lukevat koulussa uuden kirjan joka aamu.",
    "fr": "Les enfants lisent un nouveau livre à l'école chaque matin.",
    "he": "הילדים קוראים ספר חדש בבית הספר בכל בוקר.",
    "hi": "बच्चे हर सुबह स्कूल में एक नई किताब पढ़ते हैं।",
    "hu": "A gyerekek minden reggel új könyvet olvasnak az iskolában.",
    "id": "Setiap pagi siswa membaca buku baru karena mereka bisa belajar banyak.",
    "it": "I bambini leggono un nuovo libro a scuola ogni mattina.",
    "ko": "아이들은 매일 아침 학교에서 새로운 책을 읽는다.",
    "nb": "Barna leser en ny bok på skolen hver morgen.",
    "nl": "De kinderen lezen elke ochtend een nieuw boek op school.",
    "pl": "Dzieci każdego ranka czytają w szkole nową książkę.",
    "pt": "As crianças leem um livro novo na escola todas as manhãs.",
    "ro": "Copiii citesc o carte nouă la școală în fiecare dimineață.",
    "ru": "Дети каждое утро читают в школе новую книгу.",
    "sv": "Barnen läser en ny bok i skolan varje morgon.",
    "tr": "Çocuklar her sabah okulda yeni bir kitap okuyor.",
    "uk": "Діти щоранку читають у школі нову книжку.",
    "zh": "孩子们每天早上在学校读一本新书。",
}

WORDS = (
    "a of to in the and was old new saw dog road house river window farmer quietly village "
    "morning carried beautiful yesterday remembered lighthouse conversation unfortunately"
).split()


def sentences(count, seed=0):
    """Distinct strings of ten English words."""
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=10)).capitalize() + "." for _ in range(count)]


def numbers(words, prefix=""):
    return np.array([[float(word[prefix + name]) for name in PREDICTED] for word in words])


def scores(model, sentences):
    """A row a word and a column for each of PREDICTED."""
    columns = model.score(sentences)
    return np.column_stack([columns[name] for name in PREDICTED])


def assert_same(first, second):
    """Equal but for the last digit, which a different batch may round the other way."""
    np.testing.assert_allclose(first, second, rtol=2e-3)
