import pytest

from models.patterns import label_chinese, label_english


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "On 5 March 2024 at 3:30 pm she paid $ 1.2 million for 40 hectares .",
            ["5 March 2024/DATE", "3:30 pm/TIME", "$ 1.2 million/MONEY", "40 hectares/QUANTITY"],
        ),
        ("last Friday , Oct. 1 , 2021 or in 1994", ["Friday , Oct. 1 , 2021/DATE", "1994/DATE"]),
        ("US $ 3 bn or 2000 Indian rupees", ["US $ 3 bn/MONEY", "2000 Indian rupees/MONEY"]),
        ("five per cent of 2 square km", ["five per cent/QUANTITY", "2 square km/QUANTITY"]),
        ("they may march , and two won", []),
    ],
)
def test_english_amounts_are_labelled_whole(sentence, expected):
    tokens = sentence.split()
    found = [f"{' '.join(tokens[a:b])}/{label}" for a, b, label in label_english(tokens)]
    assert found == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "2024年3月5日下午3点，他花了200元买了5公斤大米",
            ["2024年3月5日/DATE", "下午3点/TIME", "200元/MONEY", "5公斤/QUANTITY"],
        ),
        ("１９９８年投资１３．２亿美元", ["１９９８年/DATE", "１３．２亿美元/MONEY"]),
        ("一九九七年七月一日晚上八点半", ["一九九七年七月一日/DATE", "晚上八点半/TIME"]),
        ("增长百分之三点五，达两千多吨", ["百分之三点五/QUANTITY", "两千多吨/QUANTITY"]),
        ("他有一点累，十分想家", []),
        ("下周二，晚上8点，这个月15号", ["下周二/DATE", "晚上8点/TIME", "这个月15号/DATE"]),
        ("35块，三十块钱，9块9，两块糖", ["35块/MONEY", "三十块钱/MONEY", "9块9/MONEY"]),
        ("早一点来，提三点建议，七点起床", ["七点/TIME"]),
    ],
)
def test_chinese_amounts_are_labelled_whole(text, expected):
    assert [f"{text[a:b]}/{label}" for a, b, label in label_chinese(text)] == expected


def test_a_match_inside_a_word_is_left_out():
    assert label_chinese("一元化领导") == [(0, 2, "MONEY")]
    assert label_chinese("一元化领导", boundaries=[3]) == []
