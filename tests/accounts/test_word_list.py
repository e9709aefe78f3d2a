import pytest

from accounts.models import BlockedWord

pytestmark = pytest.mark.django_db

EVERYDAY = {
    "میمون": ["می‌مونی؟", "می مونی یا میری", "می‌مونه", "می‌مونید؟", "نمی‌مونم", "تا کی می‌مونین"],
    "مادر": ["خونهٔ ما دره داره", "نوبت ما، در رو ببند"],
    "نادان": ["مینا دانشجوست"],
    "دیوانه": ["این دیوان هم قشنگه", "دیوان حافظ"],
    "کودن": ["کو دنیا؟", "نیکو دنبالته"],
    "الاغ": ["حالا غذا بخوریم", "بالا غلط بود"],
    "shit": ["let's hit the barn", "it’s hit", "this hit hurt", "wash it"],
    "hell": ["he'll win", "she'll wash", "the llama"],
    "ass": ["I was sad", "as soon as"],
    "whore": ["who're you?", "who rests"],
    "goat": ["Your go. At last!"],
}
DISGUISED = {
    "میمون": ["میمونی", "م ی م و ن", "م.ی.م.و.ن.ی", "می مون", "م ی م و نی", "میمون‌ها", "می.مونی"],
    "احمق": [
        "سلام،احمقی",
        "ا-ح-م-ق",
        "ا. ح. م. ق",
        "اح مق",
        "احمق۱۲",
        "ا🐷ح🩷م🐷ق",
        "تو ا ح م ق ی",
    ],
    "کله پوک": ["کله‌پوک", "کلهپوک", "کله پوکی", "کله‌پوک‌ها", "کلهپوکی", "کڵە پۆک"],
    "بیشعور": ["بی شعور", "بی‌شعوری", "بی شعورها"],
    "idiot": [
        "I D I O T S",
        "i.d.i.o.t",
        "id iot",
        "idiot's",
        "ＩＤＩＯＴ",
        "id\u200biot",
        "iiidiot",
    ],
}


@pytest.mark.parametrize("anywhere", [False, True])
def test_neighbouring_words_are_not_joined_into_a_blocked_one(anywhere):
    BlockedWord.objects.bulk_create(BlockedWord(word=word, anywhere=anywhere) for word in EVERYDAY)
    said = [text for texts in EVERYDAY.values() for text in texts]
    assert [text for text in said if BlockedWord.objects.found_in(text)] == []


@pytest.mark.parametrize("anywhere", [False, True])
@pytest.mark.parametrize("word", DISGUISED)
def test_a_disguised_word_is_caught(word, anywhere):
    BlockedWord.objects.create(word=word, anywhere=anywhere)
    assert [text for text in DISGUISED[word] if not BlockedWord.objects.found_in(text)] == []


@pytest.mark.parametrize("text", ["superidiotic", "superid.iotic", "IDIOOOTIC"])
def test_only_an_entry_that_is_marked_so_is_caught_inside_a_word(text):
    BlockedWord.objects.create(word="idiot")
    assert not BlockedWord.objects.found_in(text)
    BlockedWord.objects.update(anywhere=True)
    assert BlockedWord.objects.found_in(text)
