"""What people call places, where the official lists do not say. All of it is in folded spelling."""

from pathlib import Path


def listed(filename: str) -> dict[str, list[str]]:
    """The lines of a data file beside this one, each `key: value | value`."""
    lines = Path(__file__).with_name(filename).read_text(encoding="utf-8").splitlines()
    pairs = (line.split(": ", 1) for line in lines if not line.startswith("#"))
    return {key: values.split(" | ") for key, values in pairs}


PROVINCES = listed("province_spellings.txt")
GROUPS = {name: letters for name, (letters,) in listed("province_groups.txt").items()}
CITIES = listed("city_spellings.txt")
COUNTRIES = listed("country_spellings.txt")
OUTSIDE_MAINLAND = {"HK": "香港", "MO": "澳门", "TW": "台湾"}

# These one-character names are also everyday words (最新, 平台, 贵司), so prose has them only in a group.
EVERYDAY_CHARACTERS = "蒙吉黑贵云藏甘青宁新港澳台"

# Cut from an official name to leave the short one: 延边朝鲜族自治州 is 延边.
PEOPLES = (
    "土家 苗 侗 藏 羌 彝 回 满 蒙古 朝鲜 布依 哈尼 壮 傣 白 景颇 傈僳 柯尔克孜 哈萨克 维吾尔 黎 瑶 畲 各 "
    "仫佬 毛南 仡佬 水 纳西 拉祜 佤 布朗 独龙 怒 普米 裕固 保安 东乡 撒拉 土 塔吉克 锡伯 达斡尔"
)

# Names that pick no one place without their province or their official ending.
NEED_MORE = frozenset(
    {"朝阳", "合作", "东方", "新星", "北票", "和平", "长寿", "河东", "河西", "安达", "新民"}
)

OTHER_CODES = {"UK": "GB"}

# Text that holds a place's name without meaning that place.
DECOYS = (
    r"以上(?=海[南口东西北外运关])|(?<=[当次每今即\d])日本|中国(?=邮政|银行|移动|电信|联通)|china post"
    r"|阿里(?:巴巴|云|旺旺)|大理石|普洱茶|开封(?=[验后前检])|(?:朝鲜|蒙古|俄罗斯)族|印度洋"
    r"|捷克斯洛伐克|塞尔维亚和黑山|民主德国|[南北]也门|北爱尔兰|北塞浦路斯|新墨西哥|索马里兰"
    r"|netherlands antilles|serbia (?:and|&) montenegro|northern (?:ireland|cyprus)|east germany"
    r"|new (?:mexico|jersey|guinea)|french guinea|法属几内亚"
)

_OTHER = "(?:其他|其它|其余)"
ALL_OTHERS_IN_PROSE = (
    rf"(?:全国|国内)?{_OTHER}(?:所有|各)?(?:国家[和及或/]?地区|地区|省份|省市|省区|区域|国家|目的地|省)"
    r"|全国(?:各地|各省)?|所有(?:地区|省份)"
    r"|(?:all )?other (?:countries|destinations|provinces|regions|areas)\b|rest of (?:the )?world\b"
)
ALL_OTHERS_ALONE = rf"{_OTHER}|(?:all )?others?|nationwide|everywhere|worldwide"
# After a place, these mean that place: 江苏其他城市 is 江苏, whose cities are listed apart.
REST_OF_PLACE = rf"[ (\-]?内?(?:的)?{_OTHER}(?:城市|地区|地市|区域|市县|市)?\)?|(?<=省)内(?![蒙江])"
FILLERS = r"市辖区|全境|全省|全市|全区|全部|地区|区域|以及|[及和与等至到]|\band\b"

# Couriers draw these differently, so nobody can say which parcels are in them.
REGIONS = (
    r"华[东南西北中]|[东西][南北]|省[内外]|[本外邻]省|同城|偏远|周边|[珠长]三角|[欧亚非美]洲|欧盟|中东"
    r"|europe|asia|africa|america|remote"
)

# In an address: levels that name nothing, and what makes a name that of a street or building.
EMPTY_LEVELS = r"市辖区|(?:省|自治区)?直辖(?:县级)?行政(?:区划|单位)|省直辖县?|中国|[省市县]"
# Between two places, these make the first the origin.
ROUTE = r"[\s>-]*(?:[\s>-]*(?:[→—–~至到]|[发寄转][往货寄]?|改[寄址]|仓库?)){1,3}[\s>-]*"
# After a short name, these make it another place: 湖南镇 is in 浙江, and 广东省外 is not in 广东.
NOT_THE_PLACE = r"[镇乡村](?!.{1,2}[路街])|\(?[以之除]?外\)?$"
# An address as far as its district, where it has one. Polars reads this.
TO_DISTRICT = r"^((?:.{2,8}?(?:省|自治区))?.{2,14}?(?:市|自治州|盟|地区).{1,14}?[区县旗市])[\p{Han}0-9]"
STREETS = (
    r"[东西南北中]?[一二三四五六七八九十]?(?:路|街(?!道)|大道|大街|道|巷|弄|大厦|广场|花园|公园|银行|大学)"
)
