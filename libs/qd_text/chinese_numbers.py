"""Numbers written in Chinese characters."""

from decimal import Decimal

_DIGITS = {
    character: value
    for value, characters in enumerate("零〇 一壹 二两贰 三叁 四肆 五伍 六陆 七柒 八捌 九玖".split())  # noqa: SIM905
    for character in characters
}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}

DIGIT = f"[{''.join(_DIGITS)}]"
# 千 before 克 is part of the unit.
WHOLE_NUMBER = f"(?:{DIGIT}|[十拾])(?:{DIGIT}|[十拾百佰仟万]|千(?!克)){{0,11}}"
NUMBER = f"(?:{WHOLE_NUMBER}(?:点{DIGIT}{{1,3}})?|半)"


def chinese_number(text: str) -> Decimal:
    """The value of a match of NUMBER: 十二, 一百五, 二〇二六, 零点五 or 半."""
    if text == "半":
        return Decimal("0.5")
    whole, _, fraction = text.partition("点")
    return Decimal(f"{_whole(whole)}.{_digit_by_digit(fraction)}" if fraction else _whole(whole))


def _digit_by_digit(text: str) -> str:
    return "".join(str(_DIGITS[character]) for character in text)


def _whole(text: str) -> int:
    if all(character in _DIGITS for character in text):
        return int(_digit_by_digit(text))
    total, digit, next_power = 0, 0, 1
    for character in text:
        if character == "万":
            total, digit, next_power = (total + digit) * 10_000, 0, 1000
        elif power := _POWERS.get(character):
            total, digit, next_power = total + (digit or 1) * power, 0, power // 10
        elif not (digit := _DIGITS[character]):
            next_power = 1
    # A last digit takes the next place down: 一百五 is 150, and 一百零五 is 105.
    return total + digit * next_power
