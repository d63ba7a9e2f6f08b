"""English names of the languages that can be recognised but are not on offer, for messages."""

_NAMES = """
ace Acehnese, af Afrikaans, am Amharic, an Aragonese, as Assamese, az Azerbaijani, ba Bashkir,
bcl Central Bikol, be Belarusian, bg Bulgarian, bn Bengali, br Breton, bs Bosnian,
crh Crimean Tatar, cy Welsh, dz Dzongkha, eo Esperanto, eu Basque, ext Extremaduran, fa Persian,
fo Faroese, fuv Fulfulde, fy Frisian, ga Irish, gcf Guadeloupean Creole, gcr Guianese Creole,
gd Scottish Gaelic, gl Galician, gom Konkani, grc Ancient Greek, gu Gujarati, gug Guarani, guw Gun,
ha Hausa, hr Croatian, ht Haitian Creole, hy Armenian, ig Igbo, is Icelandic, ja Japanese,
jv Javanese, ka Georgian, kab Kabyle, kik Kikuyu, kk Kazakh, km Khmer, kn Kannada, ku Kurdish,
ky Kyrgyz, la Latin, lb Luxembourgish, lg Ganda, lij Ligurian, ln Lingala, lo Lao, lt Lithuanian,
ltg Latgalian, lv Latvian, mg Malagasy, mk Macedonian, ml Malayalam, mn Mongolian, mr Marathi,
ms Malay, mt Maltese, my Burmese, ne Nepali, nn Norwegian Nynorsk, nso Northern Sotho, oc Occitan,
om Oromo, or Odia, pa Punjabi, ps Pashto, qu Quechua, rw Kinyarwanda, sa Sanskrit,
sdh Southern Kurdish, se Northern Sami, si Sinhala, sk Slovak, sl Slovenian, sn Shona, so Somali,
sq Albanian, sr Serbian, st Southern Sotho, sw Swahili, ta Tamil, te Telugu, tg Tajik, th Thai,
tk Turkmen, tl Tagalog, tt Tatar, ug Uyghur, ur Urdu, uz Uzbek, uzs Southern Uzbek, vec Venetian,
vi Vietnamese, vo Volapük, wa Walloon, xh Xhosa, yo Yoruba, zu Zulu
"""

OTHER_LANGUAGES = dict(entry.strip().split(" ", 1) for entry in _NAMES.strip().split(","))
