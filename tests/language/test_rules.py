import random

import pytest

from oracle.language.english import is_english
from oracle.language.negation import is_negated
from oracle.language.sentences import sentence_spans, sentences
from oracle.language.stems import key_terms, terms
from oracle.language.wording import Wording


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("La torre Eiffel está en París.", False),
        ("Berlin ist die Hauptstadt von Deutschland.", False),
        ("La tour Eiffel se trouve à Paris.", False),
        ("Wasser kocht bei 100 Grad.", False),
        ("Der Eiffelturm steht in Berlin.", False),
        ("Roma è la capitale d'Italia.", False),
        ("Москва — столица России.", False),
        ("东京是日本的首都。", False),
        ("Madrid es la capital de España.", False),
        ("Amsterdam is de hoofdstad van Nederland.", False),
        ("Warszawa leży nad Wisłą.", False),
        ("Vacinas causam autismo.", False),
        ("Dünya düzdür.", False),
        ("这个模型的名字叫 agent model，它是去年发布的。", False),
        ("You've mentioned Dwight Eisenhower.", True),
        ("Pembrolizumab downregulates interleukins.", True),
        ("The sky\x00 is\x85 blue \ud800\uffff.", True),
        ("", True),
        ("Los Angeles lies in California.", True),
        ("Leonardo da Vinci painted La Gioconda.", True),
        ("Charles de Gaulle met Ursula von der Leyen.", True),
        ("Rio de Janeiro hosted Copa do Mundo matches.", True),
        ("TNF-α activates NF-κB via IKKβ.", True),
        ("Tokyo (東京, [toːkʲoː]) is a city.", True),
        ("Vaccines work.", True),
        ("Tax fraud costs £9 billion per year.", True),
    ],
)
def test_another_language_is_told_from_english_with_foreign_names(text, english):
    assert is_english(text) is english


def test_abbreviations_and_decimals_end_no_sentence():
    text = 'Dr. Curie ranked No. 1 in the U.S. poll with 3.5 points. "Why?" It rained.\nNext'
    assert sentences(text) == [
        "Dr. Curie ranked No. 1 in the U.S. poll with 3.5 points.",
        '"Why?"',
        "It rained.",
        "Next",
    ]


@pytest.mark.parametrize(
    "parts",
    [
        ["Łódź 😀 is big.", "It has \ud800 trams."],
        ['She said "It is big. It is old."', "Then she left."],
        ["It runs on ASP.NET at InfoToday.Com.", "It is slow."],
    ],
)
def test_a_sentence_is_found_at_its_place_in_the_text(parts):
    text = "  " + " ".join(parts) + "\r\n\n"
    assert [text[start:end] for start, end in sentence_spans(text)] == parts


def test_no_text_breaks_the_splitter_or_loses_a_character():
    parts = [*".!?…\"'“”()[]\r\n\t ,1aA。İé\u0301😀\x00\x85\xa0\u2003\u2028\ud800", "Mr. ", "J. ", ". The "]
    pick = random.Random(1).choices
    for text in ("".join(pick(parts, k=20)) for _ in range(5000)):
        assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("negated", "affirmed"),
    [
        ("No vaccine causes autism.", "Vaccines cause autism."),
        ("NO VACCINE CAUSES AUTISM", "A vaccine causes autism."),
        ("The Job Has No Owner", "The job has an owner."),
        ("Never was it tested.", "Was it tested."),
        ("Nobody was hurt.", "Somebody was hurt."),
        ("None of the tests pass.", "Some of the tests pass."),
        ("It is neither safe nor cheap.", "It is either safe or cheap."),
        ("The city didn’t win.", "The city won."),
        ("The job does not carry 1,000 rows.", "The job carries 1000 rows."),
    ],
)
def test_judges_and_beliefs_see_the_same_negation(negated, affirmed):
    assert is_negated(negated)
    assert not is_negated(affirmed)
    assert Wording.of(negated) == Wording(Wording.of(affirmed).terms, is_negated=True)


@pytest.mark.parametrize(
    "text",
    [
        "No. 10 is in London.",
        "Libya had a no-fly zone.",
        "Ishiguro wrote Never Let Me Go.",
        "It is not only big.",
        "Norway notes nothingness.",
        "Tea without sugar is bitter.",
    ],
)
def test_a_name_or_a_compound_is_no_negation(text):
    assert not is_negated(text)
    assert not Wording.of(text).is_negated


def test_the_forms_of_a_word_and_of_a_number_are_one_term():
    assert terms("Zoë’s children won thirty prizes") == terms("Zoe child winning 30 prize")
    assert key_terms("the Australian cities") == key_terms("a city in Australia")


def test_a_huge_line_is_split_only_at_its_sentences():
    assert sentences("The sky is blue. " * 5000) == ["The sky is blue."] * 5000
