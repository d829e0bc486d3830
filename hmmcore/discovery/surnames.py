"""Chinese surnames, which tell 林黛玉 from 见黛玉. Those that are mostly other words are left out."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.discovery.candidates import Candidates
from hmmcore.text.characters import codes_of, fold

_SINGLE = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖萧田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟姜"
    "崔谭陆范汪廖石金韦贾夏傅付方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔汤康易乔赖文施洪"
    "季柳岳齐梅庄聂章鲁翟殷詹申耿关兰焦俞左甘祝包宁尚符舒阮柯纪童凌毕单裴霍涂苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻"
    "祁蒲房滕屈饶牟艾尤阳穆农司卓古吉缪简车项芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋商刁沙"
    "荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝封匡鞠惠荆乐冀郁胥南班储栗燕楚鄢劳谌奚皮粟冼蔺楼邢花云温倪颜牛葛伍庞樊安"
    "秋慕凤沐洛墨容君夜风苍晁蔚嵇荀贝狄宣元计水薄滑扈巴"
)
_DOUBLE = "欧阳 司马 诸葛 上官 东方 夏侯 皇甫 尉迟 公孙 慕容 长孙 宇文 司徒 令狐 南宫 独孤 西门 端木 轩辕 呼延 纳兰"


def opens_with_surname(found: Candidates) -> NDArray[np.bool_]:
    first, second = found.symbols[found.spans[:, :1] + (0, 1)].T.astype(np.int64)
    double = codes_of(fold(_DOUBLE.replace(" ", ""))).astype(np.int64)
    return np.isin(first, codes_of(fold(_SINGLE))) | np.isin(
        first << 32 | second, double[::2] << 32 | double[1::2]
    )
