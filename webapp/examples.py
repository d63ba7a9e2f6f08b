"""Model-written texts for a first try, by language code."""

EXAMPLES = {
    "en": (
        "Every evening the old keeper climbed the stairs to light the lamp. Ships depended on "
        "it, though few sailors ever saw him. When an automatic phosphorescent beacon replaced "
        "him in 1962, he stayed on the island and grew extraordinarily good potatoes."
    ),
    "de": (
        "Jeden Abend stieg der alte Leuchtturmwärter die Treppe hinauf. Als eine Maschine seine "
        "Arbeit übernahm, blieb er auf der Insel und zog außergewöhnlich gute Kartoffeln."
    ),
    "es": (
        "Cada noche el viejo farero subía la escalera para encender la luz. Cuando una máquina lo "
        "sustituyó, se quedó en la isla y cultivó unas patatas extraordinariamente buenas."
    ),
    "zh": (
        "每天傍晚，守灯塔的老人都会爬上楼梯去点灯。"
        "后来机器代替了他，他就留在岛上种土豆，日子过得心满意足。"
    ),
    "he": (
        "בכל ערב עלה שומר המגדלור הזקן במדרגות כדי להדליק את האור. "
        "כשמכונה אוטומטית החליפה אותו, הוא נשאר על האי וגידל תפוחי אדמה מצוינים."
    ),
    "hi": (
        "हर शाम बूढ़ा चौकीदार दीपक जलाने के लिए सीढ़ियाँ चढ़ता था। "
        "जब उसकी जगह स्वचालित मशीन आ गई, तो वह द्वीप पर ही रहकर आलू उगाने लगा।"
    ),
}
