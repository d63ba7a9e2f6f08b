"""One model-written story in each language that has recordings, by language code."""

EXAMPLES = {
    "en": (
        "Every evening the old keeper climbed the stairs to light the lamp. Ships depended on "
        "it, though few sailors ever saw him. When an automatic beacon replaced him in 1962, he "
        "stayed on the island and grew extraordinarily good potatoes."
    ),
    "zh": (
        "每天傍晚，守灯塔的老人都会爬上楼梯去点灯。来往的船只都依靠这盏灯，却很少有水手见过他。"
        "1962年，自动航标代替了他，他就留在岛上，种出了特别好吃的土豆。"
    ),
    "da": (
        "Hver aften gik den gamle fyrpasser op ad trappen for at tænde lampen. Skibene var "
        "afhængige af den, selv om kun få sømænd nogensinde så ham. Da et automatisk fyr afløste "
        "ham i 1962, blev han på øen og dyrkede usædvanligt gode kartofler."
    ),
    "nl": (
        "Elke avond beklom de oude vuurtorenwachter de trap om de lamp aan te steken. Schepen "
        "vertrouwden erop, al kregen weinig zeelieden hem ooit te zien. Toen een automatisch baken "
        "hem in 1962 verving, bleef hij op het eiland en teelde hij buitengewoon goede aardappelen."
    ),
    "et": (
        "Igal õhtul ronis vana majakavaht trepist üles, et lamp süüdata. Laevad sõltusid sellest, "
        "kuigi vähesed meremehed olid teda kunagi näinud. Kui automaatne tuli ta 1962. aastal "
        "asendas, jäi ta saarele ja kasvatas erakordselt häid kartuleid."
    ),
    "fi": (
        "Joka ilta vanha majakanvartija kiipesi portaat sytyttääkseen lampun. Laivat luottivat "
        "siihen, vaikka harva merimies koskaan näki häntä. Kun automaattinen loisto korvasi hänet "
        "vuonna 1962, hän jäi saarelle ja kasvatti poikkeuksellisen hyviä perunoita."
    ),
    "de": (
        "Jeden Abend stieg der alte Leuchtturmwärter die Treppe hinauf, um die Lampe anzuzünden. "
        "Die Schiffe verließen sich darauf, obwohl ihn kaum ein Seemann je sah. Als ihn 1962 ein "
        "automatisches Feuer ersetzte, blieb er auf der Insel und zog außergewöhnlich gute "
        "Kartoffeln."
    ),
    "el": (
        "Κάθε βράδυ ο γέρος φαροφύλακας ανέβαινε τις σκάλες για να ανάψει τη λάμπα. Τα πλοία "
        "βασίζονταν σε αυτήν, αν και λίγοι ναυτικοί τον είδαν ποτέ. Όταν το 1962 τον αντικατέστησε "
        "ένας αυτόματος φάρος, έμεινε στο νησί και καλλιεργούσε εξαιρετικά καλές πατάτες."
    ),
    "he": (
        "בכל ערב עלה שומר המגדלור הזקן במדרגות כדי להדליק את האור. הספינות סמכו עליו, אף שרק "
        "מלחים מעטים ראו אותו. כשמכונה אוטומטית החליפה אותו בשנת 1962, הוא נשאר על האי וגידל "
        "תפוחי אדמה מצוינים."
    ),
    "hi": (
        "हर शाम बूढ़ा चौकीदार दीपक जलाने के लिए सीढ़ियाँ चढ़ता था। जहाज़ उसी रोशनी पर निर्भर थे, "
        "हालाँकि बहुत कम नाविकों ने उसे देखा था। जब 1962 में उसकी जगह स्वचालित मशीन आ गई, तो वह "
        "द्वीप पर ही रहकर बेहतरीन आलू उगाने लगा।"
    ),
    "it": (
        "Ogni sera il vecchio guardiano saliva le scale per accendere la lampada. Le navi ci "
        "contavano, anche se pochi marinai lo videro mai. Quando nel 1962 un faro automatico lo "
        "sostituì, rimase sull'isola e coltivò patate straordinariamente buone."
    ),
    "ko": (
        "매일 저녁 늙은 등대지기는 불을 밝히려고 계단을 올랐다. 배들은 그 불빛에 의지했지만 그를 "
        "본 선원은 거의 없었다. 1962년에 자동 등대가 그를 대신하자, 그는 섬에 남아 놀랄 만큼 "
        "맛있는 감자를 길렀다."
    ),
    "nb": (
        "Hver kveld gikk den gamle fyrvokteren opp trappen for å tenne lampen. Skipene var "
        "avhengige av den, selv om få sjøfolk noen gang så ham. Da et automatisk fyr erstattet ham "
        "i 1962, ble han boende på øya og dyrket usedvanlig gode poteter."
    ),
    "ru": (
        "Каждый вечер старый смотритель поднимался по лестнице, чтобы зажечь лампу. Корабли "
        "полагались на неё, хотя мало кто из моряков его видел. Когда в 1962 году его заменил "
        "автоматический маяк, он остался на острове и выращивал необыкновенно вкусную картошку."
    ),
    "es": (
        "Cada noche el viejo farero subía la escalera para encender la luz. Los barcos dependían "
        "de ella, aunque pocos marineros llegaron a verlo. Cuando una baliza automática lo "
        "sustituyó en 1962, se quedó en la isla y cultivó unas patatas extraordinariamente buenas."
    ),
    "tr": (
        "Yaşlı fener bekçisi her akşam lambayı yakmak için merdivenleri çıkardı. Onu gören denizci "
        "azdı, ama gemiler o ışığa güvenirdi. 1962'de yerini otomatik bir fener alınca adada kaldı "
        "ve olağanüstü lezzetli patatesler yetiştirdi."
    ),
}
