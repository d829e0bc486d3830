"""Chinese surnames, which tell 林黛玉 from 见黛玉. Those mostly seen as words are left out."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from hmmcore.text.characters import Codes, codes_of, fold

SINGLE_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖萧田董潘袁蔡蒋余杜叶程魏"
    "苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏傅付方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾"
    "龚邵万覃武钱戴严莫孔汤康易乔赖文施洪季柳岳齐梅庄聂章鲁翟殷詹申耿关兰焦俞左甘祝包宁尚符舒阮"
    "柯纪童凌毕单裴霍涂苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶牟艾尤阳穆农司卓古吉缪简"
    "车项芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋商刁沙荣巫寇桑郎甄丛仲虞"
    "敖巩佘池查麻苑迟邝封匡鞠惠荆乐冀郁胥南班储栗燕楚鄢劳谌奚皮粟冼蔺楼邢花云温倪颜牛葛伍庞樊安"
    "秋慕凤沐洛墨容君夜风苍晁蔚嵇荀贝狄宣元计水薄滑扈巴"
)
DOUBLE_SURNAMES = "欧阳司马诸葛上官东方夏侯皇甫尉迟公孙慕容长孙宇文司徒令狐南宫独孤西门端木轩辕纳兰"


def are_surnames(firsts: Codes | int, seconds: Codes) -> NDArray[np.bool_]:
    """Tests pairs of folded characters. A surname of one character has 0 as its first."""
    pairs = np.int64(1 << 32) * firsts + seconds
    return _pairs().take(_pairs().searchsorted(pairs), mode="clip") == pairs


def open_with_surnames(pairs: Codes) -> NDArray[np.bool_]:
    """Tests whether rows of two folded characters start with a surname."""
    return are_surnames(0, pairs[:, 0]) | are_surnames(*pairs.T)


@cache
def _pairs() -> NDArray[np.int64]:
    codes = codes_of(fold("".join(f"\0{single}" for single in SINGLE_SURNAMES) + DOUBLE_SURNAMES))
    return np.unique(np.int64(1 << 32) * codes[::2] + codes[1::2])
