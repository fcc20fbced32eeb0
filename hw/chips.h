/* Every chip, as X(family, PCI id, slices, subslices in a slice, EUs in a subslice, name after "Intel(R) ").
 * A family's name stands for its first row. A chip on sale may have fewer EUs, as the kernel will tell.
 *
 * Sources: the device lists of Intel's compute runtime 24.35 and, for what those lack, of Mesa 24.1.
 * Linux 6.1 alone has 0x0f30, 0x1632 to 0x163e and 0x8a70, and gives no size: they have their family's
 * largest. */
#pragma once

/* clang-format off */
#define GEN_CHIPS(X) \
    X(skl, 0x1912, 1, 3, 8, "HD Graphics 530") \
    X(skl, 0x1902, 1, 2, 6, "HD Graphics 510") \
    X(skl, 0x1906, 1, 2, 6, "HD Graphics 510") \
    X(skl, 0x190a, 1, 2, 6, "HD Graphics") \
    X(skl, 0x190b, 1, 2, 6, "HD Graphics 510") \
    X(skl, 0x190e, 1, 2, 6, "HD Graphics") \
    X(skl, 0x1913, 1, 3, 6, "HD Graphics") \
    X(skl, 0x1915, 1, 3, 6, "HD Graphics") \
    X(skl, 0x1916, 1, 3, 8, "HD Graphics 520") \
    X(skl, 0x1917, 1, 3, 6, "HD Graphics") \
    X(skl, 0x191a, 1, 3, 8, "HD Graphics") \
    X(skl, 0x191b, 1, 3, 8, "HD Graphics 530") \
    X(skl, 0x191d, 1, 3, 8, "HD Graphics P530") \
    X(skl, 0x191e, 1, 3, 8, "HD Graphics 515") \
    X(skl, 0x1921, 1, 3, 8, "HD Graphics 520") \
    X(skl, 0x1923, 2, 3, 8, "HD Graphics 535") \
    X(skl, 0x1926, 2, 3, 8, "Iris(R) Graphics 540") \
    X(skl, 0x1927, 2, 3, 8, "Iris(R) Graphics 550") \
    X(skl, 0x192a, 3, 3, 8, "HD Graphics") \
    X(skl, 0x192b, 2, 3, 8, "Iris(R) Graphics 555") \
    X(skl, 0x192d, 2, 3, 8, "Iris(R) Graphics P555") \
    X(skl, 0x1932, 3, 3, 8, "Iris(R) Pro Graphics 580") \
    X(skl, 0x193a, 3, 3, 8, "Iris(R) Pro Graphics P580") \
    X(skl, 0x193b, 3, 3, 8, "Iris(R) Pro Graphics 580") \
    X(skl, 0x193d, 3, 3, 8, "Iris(R) Pro Graphics P580") \
    X(bdw, 0x1616, 1, 3, 8, "HD Graphics 5500") \
    X(bdw, 0x1602, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x1606, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x160a, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x160b, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x160d, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x160e, 1, 2, 6, "HD Graphics") \
    X(bdw, 0x1612, 1, 3, 8, "HD Graphics 5600") \
    X(bdw, 0x161a, 1, 3, 8, "HD Graphics P5700") \
    X(bdw, 0x161b, 1, 3, 8, "HD Graphics") \
    X(bdw, 0x161d, 1, 3, 8, "HD Graphics") \
    X(bdw, 0x161e, 1, 3, 8, "HD Graphics 5300") \
    X(bdw, 0x1622, 2, 3, 8, "Iris(R) Pro Graphics 6200") \
    X(bdw, 0x1626, 2, 3, 8, "HD Graphics 6000") \
    X(bdw, 0x162a, 2, 3, 8, "Iris(TM) Pro Graphics P6300") \
    X(bdw, 0x162b, 2, 3, 8, "Iris(R) Graphics 6100") \
    X(bdw, 0x162d, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x162e, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x1632, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x1636, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x163a, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x163b, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x163d, 2, 3, 8, "HD Graphics") \
    X(bdw, 0x163e, 2, 3, 8, "HD Graphics") \
    X(kbl, 0x5912, 1, 3, 8, "HD Graphics 630") \
    X(kbl, 0x5902, 1, 2, 6, "HD Graphics 610") \
    X(kbl, 0x5906, 1, 2, 6, "HD Graphics 610") \
    X(kbl, 0x5908, 1, 2, 6, "HD Graphics") \
    X(kbl, 0x590a, 1, 2, 6, "HD Graphics") \
    X(kbl, 0x590b, 1, 2, 6, "HD Graphics 610") \
    X(kbl, 0x590e, 1, 3, 6, "HD Graphics") \
    X(kbl, 0x5913, 1, 3, 6, "HD Graphics") \
    X(kbl, 0x5915, 1, 2, 6, "HD Graphics") \
    X(kbl, 0x5916, 1, 3, 8, "HD Graphics 620") \
    X(kbl, 0x5917, 1, 3, 8, "UHD Graphics 620") \
    X(kbl, 0x591a, 1, 3, 8, "HD Graphics P630") \
    X(kbl, 0x591b, 1, 3, 8, "HD Graphics 630") \
    X(kbl, 0x591d, 1, 3, 8, "HD Graphics P630") \
    X(kbl, 0x591e, 1, 3, 8, "HD Graphics 615") \
    X(kbl, 0x5921, 1, 3, 8, "HD Graphics 620") \
    X(kbl, 0x5923, 2, 3, 8, "HD Graphics 635") \
    X(kbl, 0x5926, 2, 3, 8, "Iris(R) Plus Graphics 640") \
    X(kbl, 0x5927, 2, 3, 8, "Iris(R) Plus Graphics 650") \
    X(kbl, 0x592a, 2, 3, 8, "HD Graphics") \
    X(kbl, 0x592b, 2, 3, 8, "HD Graphics") \
    X(kbl, 0x5932, 3, 3, 8, "HD Graphics") \
    X(kbl, 0x593a, 3, 3, 8, "HD Graphics") \
    X(kbl, 0x593b, 3, 3, 8, "HD Graphics") \
    X(kbl, 0x593d, 3, 3, 8, "HD Graphics") \
    X(aml, 0x591c, 1, 3, 8, "UHD Graphics 615") \
    X(aml, 0x87c0, 1, 3, 8, "UHD Graphics 617") \
    X(aml, 0x87ca, 1, 3, 8, "UHD Graphics") \
    X(cfl, 0x3e92, 1, 3, 8, "UHD Graphics 630") \
    X(cfl, 0x3e90, 1, 2, 6, "UHD Graphics 610") \
    X(cfl, 0x3e91, 1, 3, 8, "UHD Graphics 630") \
    X(cfl, 0x3e93, 1, 2, 6, "UHD Graphics 610") \
    X(cfl, 0x3e94, 1, 3, 8, "UHD Graphics P630") \
    X(cfl, 0x3e95, 2, 3, 8, "HD Graphics") \
    X(cfl, 0x3e96, 1, 3, 8, "UHD Graphics P630") \
    X(cfl, 0x3e98, 1, 3, 8, "UHD Graphics 630") \
    X(cfl, 0x3e99, 1, 2, 6, "UHD Graphics 610") \
    X(cfl, 0x3e9a, 1, 3, 8, "UHD Graphics P630") \
    X(cfl, 0x3e9b, 1, 3, 8, "UHD Graphics 630") \
    X(cfl, 0x3e9c, 1, 2, 6, "UHD Graphics 610") \
    X(cfl, 0x3ea5, 2, 3, 8, "Iris(R) Plus Graphics 655") \
    X(cfl, 0x3ea6, 2, 3, 8, "Iris(R) Plus Graphics 645") \
    X(cfl, 0x3ea7, 2, 3, 8, "HD Graphics") \
    X(cfl, 0x3ea8, 2, 3, 8, "Iris(R) Plus Graphics 655") \
    X(cfl, 0x3ea9, 1, 3, 8, "UHD Graphics 620") \
    X(whl, 0x3ea0, 1, 3, 8, "UHD Graphics 620") \
    X(whl, 0x3ea1, 1, 2, 6, "UHD Graphics 610") \
    X(whl, 0x3ea2, 2, 3, 8, "UHD Graphics") \
    X(whl, 0x3ea3, 1, 3, 8, "UHD Graphics") \
    X(whl, 0x3ea4, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9bc5, 1, 3, 8, "UHD Graphics 630") \
    X(cml, 0x9b21, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9b41, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9ba0, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9ba2, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9ba4, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9ba5, 1, 2, 6, "UHD Graphics 610") \
    X(cml, 0x9ba8, 1, 2, 6, "UHD Graphics 610") \
    X(cml, 0x9baa, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9bab, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9bac, 1, 2, 6, "UHD Graphics") \
    X(cml, 0x9bc0, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9bc2, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9bc4, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9bc6, 1, 3, 8, "UHD Graphics P630") \
    X(cml, 0x9bc8, 1, 3, 8, "UHD Graphics 630") \
    X(cml, 0x9bca, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9bcb, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9bcc, 1, 3, 8, "UHD Graphics") \
    X(cml, 0x9be6, 1, 3, 8, "UHD Graphics P630") \
    X(cml, 0x9bf6, 1, 3, 8, "UHD Graphics P630") \
    X(apl, 0x5a84, 1, 3, 6, "HD Graphics 505") \
    X(apl, 0x0a84, 1, 3, 6, "HD Graphics") \
    X(apl, 0x1a84, 1, 3, 6, "HD Graphics") \
    X(apl, 0x1a85, 1, 2, 6, "HD Graphics") \
    X(apl, 0x5a85, 1, 2, 6, "HD Graphics 500") \
    X(glk, 0x3184, 1, 3, 6, "UHD Graphics 605") \
    X(glk, 0x3185, 1, 2, 6, "UHD Graphics 600") \
    X(icl, 0x8a52, 1, 8, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a50, 1, 8, 8, "HD Graphics") \
    X(icl, 0x8a51, 1, 8, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a53, 1, 8, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a54, 1, 6, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a56, 1, 4, 8, "UHD Graphics") \
    X(icl, 0x8a57, 1, 6, 8, "HD Graphics") \
    X(icl, 0x8a58, 1, 4, 8, "UHD Graphics") \
    X(icl, 0x8a59, 1, 6, 8, "HD Graphics") \
    X(icl, 0x8a5a, 1, 6, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a5b, 1, 4, 8, "HD Graphics") \
    X(icl, 0x8a5c, 1, 6, 8, "Iris(R) Plus Graphics") \
    X(icl, 0x8a5d, 1, 4, 8, "HD Graphics") \
    X(icl, 0x8a70, 1, 8, 8, "HD Graphics") \
    X(icl, 0x8a71, 1, 1, 8, "HD Graphics") \
    X(ehl, 0x4571, 1, 4, 8, "UHD Graphics") \
    X(ehl, 0x4500, 1, 4, 8, "HD Graphics") \
    X(ehl, 0x4541, 1, 2, 4, "UHD Graphics") \
    X(ehl, 0x4551, 1, 4, 4, "UHD Graphics") \
    X(ehl, 0x4555, 1, 2, 8, "UHD Graphics") \
    X(ehl, 0x4557, 1, 4, 5, "UHD Graphics") \
    X(ehl, 0x4570, 1, 4, 8, "UHD Graphics") \
    X(jsl, 0x4e71, 1, 4, 8, "UHD Graphics") \
    X(jsl, 0x4e51, 1, 4, 4, "UHD Graphics") \
    X(jsl, 0x4e55, 1, 2, 8, "UHD Graphics") \
    X(jsl, 0x4e57, 1, 4, 5, "UHD Graphics") \
    X(jsl, 0x4e61, 1, 4, 6, "UHD Graphics") \
    X(chv, 0x22b0, 1, 2, 8, "HD Graphics") \
    X(chv, 0x22b1, 1, 2, 8, "HD Graphics") \
    X(chv, 0x22b2, 1, 2, 8, "HD Graphics") \
    X(chv, 0x22b3, 1, 2, 8, "HD Graphics") \
    X(hsw, 0x0412, 1, 2, 10, "HD Graphics 4600") \
    X(hsw, 0x0402, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0406, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x040a, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x040b, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x040e, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0416, 1, 2, 10, "HD Graphics 4600") \
    X(hsw, 0x041a, 1, 2, 10, "HD Graphics P4600/P4700") \
    X(hsw, 0x041b, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x041e, 1, 2, 10, "HD Graphics 4400") \
    X(hsw, 0x0422, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0426, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x042a, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x042b, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x042e, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0a02, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0a06, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0a0a, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0a0b, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0a0e, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0a12, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0a16, 1, 2, 10, "HD Graphics 4400") \
    X(hsw, 0x0a1a, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0a1b, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0a1e, 1, 2, 10, "HD Graphics 4200") \
    X(hsw, 0x0a22, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0a26, 2, 2, 10, "HD Graphics 5000") \
    X(hsw, 0x0a2a, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0a2b, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0a2e, 2, 2, 10, "Iris(R) Graphics 5100") \
    X(hsw, 0x0c02, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0c06, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0c0a, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0c0b, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0c0e, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0c12, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0c16, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0c1a, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0c1b, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0c1e, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0c22, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0c26, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0c2a, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0c2b, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0c2e, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0d02, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0d06, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0d0a, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0d0b, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0d0e, 1, 1, 10, "HD Graphics") \
    X(hsw, 0x0d12, 1, 2, 10, "HD Graphics 4600") \
    X(hsw, 0x0d16, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0d1a, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0d1b, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0d1e, 1, 2, 10, "HD Graphics") \
    X(hsw, 0x0d22, 2, 2, 10, "Iris(R) Pro Graphics 5200") \
    X(hsw, 0x0d26, 2, 2, 10, "Iris(R) Pro Graphics P5200") \
    X(hsw, 0x0d2a, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0d2b, 2, 2, 10, "HD Graphics") \
    X(hsw, 0x0d2e, 2, 2, 10, "HD Graphics") \
    X(ivb, 0x0162, 1, 2, 8, "HD Graphics 4000") \
    X(ivb, 0x0152, 1, 1, 6, "HD Graphics 2500") \
    X(ivb, 0x0156, 1, 1, 6, "HD Graphics 2500") \
    X(ivb, 0x015a, 1, 1, 6, "HD Graphics") \
    X(ivb, 0x0166, 1, 2, 8, "HD Graphics 4000") \
    X(ivb, 0x016a, 1, 2, 8, "HD Graphics P4000") \
    X(byt, 0x0f31, 1, 1, 4, "HD Graphics") \
    X(byt, 0x0155, 1, 1, 4, "HD Graphics") \
    X(byt, 0x0157, 1, 1, 4, "HD Graphics") \
    X(byt, 0x0f30, 1, 1, 4, "HD Graphics") \
    X(byt, 0x0f32, 1, 1, 4, "HD Graphics") \
    X(byt, 0x0f33, 1, 1, 4, "HD Graphics")
/* clang-format on */
