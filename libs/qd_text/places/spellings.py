"""What people call places, where the official lists do not say. All of it is in folded spelling."""

# Each province's one-character names, then its other names.
PROVINCES = {
    "北京": ("京", "beijing"),
    "天津": ("津", "tianjin"),
    "河北": ("冀", "hebei"),
    "山西": ("晋", "shanxi"),
    "内蒙古": ("蒙", "内蒙", "inner mongolia", "nei mongol", "neimenggu"),
    "辽宁": ("辽", "liaoning"),
    "吉林": ("吉", "jilin"),
    "黑龙江": ("黑", "heilongjiang"),
    "上海": ("沪", "shanghai"),
    "江苏": ("苏", "jiangsu"),
    "浙江": ("浙", "zhejiang"),
    "安徽": ("皖", "anhui"),
    "福建": ("闽", "fujian"),
    "江西": ("赣", "jiangxi"),
    "山东": ("鲁", "shandong"),
    "河南": ("豫", "henan"),
    "湖北": ("鄂", "hubei"),
    "湖南": ("湘", "hunan"),
    "广东": ("粤", "guangdong"),
    "广西": ("桂", "guangxi"),
    "海南": ("琼", "海南岛", "hainan"),
    "重庆": ("渝", "chongqing"),
    "四川": ("川蜀", "sichuan"),
    "贵州": ("贵黔", "guizhou"),
    "云南": ("云滇", "yunnan"),
    "西藏": ("藏", "tibet", "xizang"),
    "陕西": ("陕", "shaanxi"),
    "甘肃": ("甘", "gansu"),
    "青海": ("青", "qinghai"),
    "宁夏": ("宁", "ningxia"),
    "新疆": ("新", "新疆维吾尔族自治区", "xinjiang"),
    "香港": ("港", "hong kong", "hongkong"),
    "澳门": ("澳", "macau", "macao"),
    "台湾": ("台", "taiwan"),
}
OUTSIDE_MAINLAND = {"HK": "香港", "MO": "澳门", "TW": "台湾"}

# These one-character names are also everyday words (最新, 平台, 贵司), so prose has them only in a group.
EVERYDAY_CHARACTERS = "蒙吉黑贵云藏甘青宁新港澳台"
GROUPS = {
    "江浙": "苏浙",
    "东三省": "黑吉辽",
    "东北三省": "黑吉辽",
    "两广": "粤桂",
    "两湖": "湘鄂",
} | {group: group for group in ("黑吉辽", "云贵", "陕甘", "陕甘宁", "甘青宁", "青藏", "港澳", "港澳台")}

CITIES = {
    "内蒙古呼和浩特": ("呼市",),
    "内蒙古锡林郭勒": ("锡盟",),
    "新疆乌鲁木齐": ("乌市",),
    "新疆博尔塔拉": ("博州",),
    "新疆克孜勒苏": ("克州",),
    "湖北襄阳": ("襄樊",),
    "云南西双版纳": ("版纳",),
    "广东深圳": ("shenzhen",),
    "广东广州": ("guangzhou",),
}

# Cut from an official name to leave the short one: 延边朝鲜族自治州 is 延边.
PEOPLES = (
    "土家 苗 侗 藏 羌 彝 回 满 蒙古 朝鲜 布依 哈尼 壮 傣 白 景颇 傈僳 柯尔克孜 哈萨克 维吾尔 黎 瑶 畲 各 "
    "仫佬 毛南 仡佬 水 纳西 拉祜 佤 布朗 独龙 怒 普米 裕固 保安 东乡 撒拉 土 塔吉克 锡伯 达斡尔"
)

# Names that pick no one place without their province or their official ending.
NEED_MORE = frozenset(
    {"朝阳", "合作", "东方", "新星", "北票", "和平", "长寿", "河东", "河西", "安达", "新民"}
)

COUNTRIES = {
    "AE": "阿联酋|uae",
    "AU": "澳洲",
    "BA": "波黑",
    "BD": "孟加拉",
    "BN": "brunei darussalam",
    "CC": "科科斯群岛|cocos islands",
    "CD": "刚果金|刚果民主共和国|民主刚果|dr congo|congo (kinshasa)|congo (congo-kinshasa)"
    "|democratic republic of the congo|democratic republic of congo",
    "CF": "中非",
    "CG": "刚果布|刚果共和国|congo (brazzaville)|republic of the congo",
    "CI": "象牙海岸|ivory coast",
    "CN": "中国大陆|mainland china",
    "CV": "cabo verde",
    "CZ": "捷克共和国|czech republic|czech",
    "DO": "多米尼加",
    "FK": "福克兰群岛(马尔维纳斯)|马尔维纳斯群岛",
    "GB": "great britain|britain",
    "GL": "格陵兰岛",
    "GS": "南乔治亚岛和南桑德韦奇岛",
    "HM": "赫德岛和麦克唐那岛",
    "ID": "印尼",
    "IO": "英属印度洋领土",
    "KG": "吉尔吉斯",
    "KN": "圣基茨|圣基茨和尼维斯联邦",
    "KP": "北朝鲜|korea (north)|korea, north|korea north",
    "KR": "南韩|南朝鲜|大韩民国|korea (south)|korea, south|korea south|republic of korea",
    "MK": "马其顿|macedonia",
    "MM": "myanmar|burma",
    "MN": "蒙古国|外蒙古",
    "MP": "北马里亚纳",
    "NL": "holland|the netherlands",
    "PM": "圣皮埃尔和密克隆",
    "PS": "巴勒斯坦|palestine",
    "RU": "俄罗斯联邦|russian federation",
    "SA": "沙特",
    "SH": "saint helena",
    "SJ": "斯瓦尔巴岛和扬马延岛",
    "SK": "slovak republic",
    "SZ": "swaziland",
    "TA": "特里斯达库尼亚群岛",
    "TF": "法属南部领土",
    "TL": "east timor",
    "TR": "turkey",
    "US": "usa|u.s.a.|u.s.|united states of america",
    "VA": "vatican",
    "VC": "saint vincent and the grenadines",
    "VN": "viet nam",
    "WS": "西萨摩亚|western samoa",
}
OTHER_CODES = {"UK": "GB"}

# Text that holds a place's name without meaning that place.
DECOYS = (
    r"以上(?=海[南口东西北外运关])|(?<=[当次每今即\d])日本|中国(?=邮政|银行|移动|电信|联通)|china post"
    r"|阿里(?:巴巴|云|旺旺)|大理石|普洱茶|开封(?=[验后前检])|(?:朝鲜|蒙古|俄罗斯)族|印度洋"
    r"|捷克斯洛伐克|塞尔维亚和黑山|民主德国|[南北]也门|北爱尔兰|北塞浦路斯|新墨西哥|索马里兰"
    r"|netherlands antilles|serbia (?:and|&) montenegro|northern (?:ireland|cyprus)|east germany"
    r"|new (?:mexico|jersey|guinea)"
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
