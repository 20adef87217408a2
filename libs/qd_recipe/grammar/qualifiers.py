"""The vocabulary of what limits a table's prices: words over a part of it, or beside one entry."""

from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.words import Words
from qd_text.places.spellings import PROVINCES

# In the place of a destination

_PROVINCE_LETTERS = "".join(letters for letters, *_ in PROVINCES.values())
PART_OF_A_PROVINCE = Words(f"(?:[{_PROVINCE_LETTERS}][东南西北中]{{1,2}}部?|[南北东]疆)(?:地区|片区)?")
# Names that no list has, but that stand for no place that one has.
UNLISTED = Words(
    f"{words.FORMER_COUNTRIES} (?:海外|国外|国际|境外)(?:件|地区)? [一-鿿]{{2,6}}(?:新区|开发区|[县镇旗岛])",
    "international overseas abroad",
)

# Beside an entry

_HALTED = Words(
    "暂停 停[发运收用] 禁发 [面另]议 取消(?!订单) 作废 下线 未开通 不可达 无服务",
    "suspended cancell?ed discontinued withdrawn inactive unavailable no_service",
)
# 不收液体 is about the contents, and 不收 alone about the place.
_REFUSED_ALONE = Words(
    "^(?:[已暂现]|目前|暂时|[该此]地区?|P)*(?:不予?(?:发货?|[接揽]?收件?|收寄|接单?|派送?|承运|到|走)|拒收|关闭|停|"
    "(?:价格)?(?:待定|待确认|[单另]询)|无法(?:派送|到达))(?:$|[,;(。])",
    "^not_(?:offered|available|served)$ ^on_request$ ^closed$",
)
WITHDRAWN = Words(f"{_HALTED} {_REFUSED_ALONE}")
ONLY_A_PART = Words(
    "[仅只限][限到发送派]?(?:省会|市区|主?城区|地级市|文件) "
    "(?:其[他它余]|地州).{0,3}(?:[另面单][议询]|不[发收])",
    "(?:capital|metro|cities|documents?)_only",
)
ANOTHER_PRICE = Words(f"^(?:退件|退回|{words.FORMER_PRICE})(?:价格?|费用?)?$")
SOME_PARCELS = Words(
    f"{cues.REASONS['oversize']} {cues.REASONS['optional_service']} 大[件货] 超重 电池? 液体 粉末 敏感",
    "batter(?:y|ies) liquids?",
)
YES = Words("是 [√✓]", "y(?:es)? true")
NO = Words("否 不可以? 不能 不支持 [×x✕✗]", "no? false")

# Over a column of words

IS_SERVED = Words(
    "[是可能]否可?以?(?:[发达到寄][货件运送达]?|[揽接]?收件?|派送|承运|[有生]效|启用|开通|服务)$ "
    "^可[发达] 状态",
    "^(?:served|serviceable|available|active|enabled|status)$",
)
IS_HALTED = Words(f"(?:是否)?{_HALTED}$")
# Not in brackets: 目的地(不含港澳台) heads the places that are served.
LEAVES_OUT = Words(
    rf"^[^(]*(?:{words.EXCEPT}|除外|排除|不[发到可派收]|禁[发运]|盲区|{_HALTED})", "^exclu(?:ded|sions?)"
)
DISTRICTS = Words("区/?县 县区? 乡镇 街道", "districts? county counties towns?")
ON_THE_WAY = Words(
    "分拨 中转 转运 集散 省会 首都 网点 站点 仓 口岸 机场 港口", "hub depot gateway capital airport port"
)
STARTS = Words("生效 执行 启用 开始 起始", "effective from start")
ENDS = Words("有效期 截[止至] 失效 结束 到期 终止", "until expir[a-z]+ end valid_to")
PRICED_BY = Words("(?<!重量)单位 计[费价]方式", "(?<!weight_)unit basis per")
LOCAL = Words("当地 申报 赔 税", "local declared")
FACTOR = Words("折扣 折率 系数 倍[率数]", "discount factor multiplier")

# Over a table, or a part of one

LOOKS_AHEAD = Words("(?<![WU])[以如]下 下[列表]", "following below")
LOOKS_BACK = Words("(?<![WU])以上 上述 [。;]", "^(?:the_)?above")
NOT_THE_FREIGHT = Words(
    f"{cues.CHARGED} {cues.ON_TOP} {words.FOR_SOME_DAYS} 补收 基础上 减免 {words.NOT_PRICES['comparison']} "
    f"{words.NOT_PRICES['optional_service']} {WITHDRAWN} "
    f"{cues.SPECIAL_GOODS} 期间 临时 活动 促销",
    "add.?ons? supplements? during promo(?:tion(?:al)?)?",
)
# All that a heading says, if it only tells which places or weights follow.
WHERE_AND_HOW_HEAVY = Words(
    f"[PWULNQD] {words.VAGUE_PLACE} {words.TITLE} {words.PRICE} {words.FILLER} {words.FIRST} {words.STEP} "
    "[以如]下 下列 其[他它余] 部分 个别 重点 主要 核心 指定 单独 "
    "普通 常规 标准 较?偏远? 边远 [一二三四]线 "
    "[一-鿿]{0,5}(?:地区|区域|片区|城市|省[份际内外]?) 异地 注 [上下]表 "
    "直辖市 自治区 国家 国[内际] 海外 目的地 流向 线路 "
    "[一二三四五六七八九十a-z][类区档级] "
    "[亚欧非美澳]洲 大洋洲 [东南西北中][美欧亚非部] 中东 东南亚 [大小重轻][件货包] 以[上下内] 段 快递 件 "
    r"[附续]?表[一二三四五]? 明细 补充 执行 适用 专用 及 和 与 [-+~/&—]",
    "zones? regions? areas? countries cit(?:y|ies) other remote domestic international continued "
    "cont'?d table europe asia africa americas? oceania to over up",
)
