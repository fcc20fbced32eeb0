/* Made by coefficients.sollya. Polynomials start with their lowest power. */
#pragma once

#if BITS == 32
#define PI ((struct wide){0x1.921fb6p1f, -0x1.777a5cp-24f})
#define INVERSE_PI ((struct wide){0x1.45f306p-2f, 0x1.b9391p-27f})
#define LN2 ((struct wide){0x1.62e43p-1f, -0x1.05c61p-29f})
#define LN10 ((struct wide){0x1.26bb1cp1f, -0x1.12aabap-25f})
#define TWO_THIRDS ((struct wide){0x1.555556p-1f, -0x1.555556p-26f})
#define STIRLING_OFFSET ((struct wide){0x1.acfe3ap-2f, -0x1.e6d052p-27f})
#define ERFC_LIMIT 0x1.44p3f

static constant T PI_PARTS[] = {
    0x1.921fb4p1f,
    0x1.4442dp-23f,
    0x1.846988p-47f,
};
static constant T LOG10_2_PARTS[] = {
    0x1.344134p-2f,
    0x1.09f79ep-26f,
};
/* Relative error below 2^-25. */
static constant T EXP_TAIL[] = {
    0x1.fffffep-2f, 0x1.555496p-3f, 0x1.5556fcp-5f, 0x1.123cf8p-7f, 0x1.6baaf4p-10f,
};
/* Relative error below 2^-28. */
static constant T LOG_TAIL[] = {
    0x1.5555b4p-1f,
    0x1.992accp-2f,
    0x1.36e836p-2f,
};
/* Relative error below 2^-34. */
static constant T LOG_WIDE_TAIL[] = {
    0x1.999a9ep-2f,
    0x1.241adp-2f,
    0x1.e8d4b4p-3f,
};
/* Relative error below 2^-27. */
static constant T SIN_TAIL[] = {
    -0x1.555544p-3f,
    0x1.1106c4p-7f,
    -0x1.991ad2p-13f,
};
/* Relative error below 2^-27. */
static constant T SIN_LONG_TAIL[] = {
    -0x1.55554cp-3f,
    0x1.110ed4p-7f,
    -0x1.9f702ap-13f,
    0x1.5dbb44p-19f,
};
/* Relative error below 2^-32. */
static constant T COS_TAIL[] = {
    -0x1p-1f,
    0x1.555548p-5f,
    -0x1.6c0b14p-10f,
    0x1.99a024p-16f,
};
/* Relative error below 2^-27. */
static constant T ASIN_TAIL[] = {
    0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f,
};
/* Relative error below 2^-25. */
static constant T ATAN_TAIL[] = {
    -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f,  0x1.b4dfdcp-4f,
    -0x1.3553f4p-4f, 0x1.61f756p-5f, -0x1.0c23fep-6f, 0x1.7ec1c4p-9f,
};
/* Relative error below 2^-24. */
static constant T ERF_NEAR_ZERO[] = {
    0x1.20dd74p0f, -0x1.81266p-2f, 0x1.ce077cp-4f, -0x1.b5937p-6f, 0x1.420828p-8f, -0x1.268bc2p-11f,
};
/* Relative error below 2^-20. */
static constant T LOG2_ERFC[] = {
    -0x1.3279e2p-8f, -0x1.9c68c4p0f,  -0x1.e29eep-1f,  -0x1.0eaa6p-3f,
    0x1.93e656p-6f,  -0x1.6c917ap-9f, 0x1.267abap-13f,
};
/* Relative error below 2^-24. */
static constant T ERFC_SCALED[] = {
    0x1.40c524p0f,  -0x1.15c084p-3f, -0x1.85aadp-5f, 0x1.098278p-3f, -0x1.e84c7cp-4f,
    0x1.17fa9cp-4f, -0x1.89e9fcp-6f, 0x1.22a548p-9f, 0x1.284dc4p-9f, -0x1.36d6c2p-13f,
};
/* Relative error below 2^-25. */
static constant T INVERSE_GAMMA[] = {
    0x1.2788dp-1f,  -0x1.4fcf4p-1f,  -0x1.5817bcp-5f, 0x1.551238p-3f,
    -0x1.598a8p-5f, -0x1.3b7afap-7f, 0x1.d1d618p-8f,  -0x1.2372dp-10f,
};
static constant T STIRLING[] = {
    0x1.555556p-4f,
    -0x1.6c16c2p-9f,
    0x1.a01a02p-11f,
};
/* The bits of 2/pi, after a limb of zeros. */
static constant U TWO_OVER_PI[] = {
    0u, 2734261102u, 1313084713u, 4230436817u, 4113882560u, 3680671129u, 1011060801u, 4266746795u,
};
#else
#define PI ((struct wide){0x1.921fb54442d18p1, 0x1.1a62633145c07p-53})
#define INVERSE_PI ((struct wide){0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56})
#define LN2 ((struct wide){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define LN10 ((struct wide){0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53})
#define TWO_THIRDS ((struct wide){0x1.5555555555555p-1, 0x1.5555555555555p-55})
#define STIRLING_OFFSET ((struct wide){0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56})
#define ERFC_LIMIT 0x1.b6p4

static constant T PI_PARTS[] = {
    0x1.921fb54442d18p1,
    0x1.1a62633145c06p-53,
    0x1.c1cd129024e08p-106,
};
static constant T LOG10_2_PARTS[] = {
    0x1.34413509f79fep-2,
    0x1.e623e2566b02dp-55,
};
/* Relative error below 2^-60. */
static constant T EXP_TAIL[] = {
    0x1p-1,
    0x1.555555555555bp-3,
    0x1.555555555554bp-5,
    0x1.111111110ebadp-7,
    0x1.6c16c16c1b325p-10,
    0x1.a01a01b47495dp-13,
    0x1.a01a018e014cbp-16,
    0x1.71ddec6adeec4p-19,
    0x1.27e50d7875f1ap-22,
    0x1.af741ad91aabbp-26,
    0x1.1f2c2b13e61d6p-29,
};
/* Relative error below 2^-62. */
static constant T LOG_TAIL[] = {
    0x1.555555555554fp-1, 0x1.999999999c146p-2, 0x1.24924921e8dffp-2, 0x1.c71c748ae5ad1p-3,
    0x1.745c4c1d1f448p-3, 0x1.3b359520dd5d9p-3, 0x1.0dce931e01ff5p-3, 0x1.1b6cbc1c6e264p-3,
};
/* Relative error below 2^-69. */
static constant T LOG_WIDE_TAIL[] = {
    0x1.9999999999968p-2, 0x1.2492492498d2bp-2, 0x1.c71c71bc7a90ep-3, 0x1.745d1bc1bf002p-3,
    0x1.3b12995024cfep-3, 0x1.1139fdfd653a7p-3, 0x1.dad380fd55502p-4, 0x1.01740f1d656efp-3,
};
/* Relative error below 2^-57. */
static constant T SIN_TAIL[] = {
    -0x1.5555555555546p-3, 0x1.111111110f428p-7,   -0x1.a01a019b88ab7p-13,
    0x1.71de35016d4afp-19, -0x1.ae5e09b31eaa3p-26, 0x1.5d7829e48a5cbp-33,
};
/* Relative error below 2^-61. */
static constant T SIN_LONG_TAIL[] = {
    -0x1.5555555555555p-3,  0x1.11111111110c6p-7,  -0x1.a01a01a014cf6p-13, 0x1.71de3a529c9d2p-19,
    -0x1.ae6454d24bcaap-26, 0x1.6123cc6d44785p-33, -0x1.ae43590d5e3b4p-41, 0x1.882dc89ca2da5p-49,
};
/* Relative error below 2^-63. */
static constant T COS_TAIL[] = {
    -0x1p-1,
    0x1.5555555555548p-5,
    -0x1.6c16c16c14a0cp-10,
    0x1.a01a019bffd3ap-16,
    -0x1.27e4f78dc8c1fp-22,
    0x1.1ee999d4fd8d6p-29,
    -0x1.8f85139d354f2p-37,
};
/* Relative error below 2^-55. */
static constant T ASIN_TAIL[] = {
    0x1.555555555539p-3,  0x1.333333336e80fp-4, 0x1.6db6db427a4f8p-5,  0x1.f1c72c38fb342p-6,
    0x1.6e89f440197a8p-6, 0x1.1c6be1a68770bp-6, 0x1.c6fdc1aaa59bcp-7,  0x1.8ec2fca6002c5p-7,
    0x1.abcf5cd7f42b6p-8, 0x1.3ff4a9908979ep-6, -0x1.09d3283354289p-6, 0x1.056d6c811bcb5p-5,
};
/* Relative error below 2^-54. */
static constant T ATAN_TAIL[] = {
    -0x1.555555555544cp-2,  0x1.999999998411p-3,   -0x1.2492491fa2135p-3,  0x1.c71c709e19f6ap-4,
    -0x1.745d02310537cp-4,  0x1.3b12b2e8e2d48p-4,  -0x1.11089d02de0dfp-4,  0x1.e1781735b887ep-5,
    -0x1.ad32ba4e0c7bbp-5,  0x1.7ee3f62d7830bp-5,  -0x1.4f4521ca52068p-5,  0x1.1715db019349p-5,
    -0x1.a726a91b49509p-6,  0x1.162c3d97e979ep-6,  -0x1.2cf76bf20e848p-7,  0x1.f96cc734222ebp-9,
    -0x1.312a3f0dfb77ep-10, 0x1.d3bb11406b765p-13, -0x1.53e5c94348b72p-16,
};
/* Relative error below 2^-56. */
static constant T ERF_NEAR_ZERO[] = {
    0x1.20dd750429b6dp0,   -0x1.812746b0379b2p-2,  0x1.ce2f21a0408d1p-4,  -0x1.b82ce311ee09bp-6,
    0x1.565bccf7e2856p-8,  -0x1.c02db0149d904p-11, 0x1.f9a2b75531772p-14, -0x1.f4ca204c771c5p-17,
    0x1.b97e44280cfb9p-20, -0x1.5bfe76384472p-23,  0x1.d6e3ddfeb1f49p-27, -0x1.ab15c51d2ebebp-31,
};
/* Relative error below 2^-54. */
static constant T ERFC_SCALED[] = {
    0x1.40c522d7e4987p0,   -0x1.15c084bb9e8ddp-3,  -0x1.85a15c58aa2a3p-5,  0x1.098366a5b3d2ep-3,
    -0x1.e88b803a4cd83p-4, 0x1.17ca28781872ap-4,   -0x1.8574c40ad25bbp-6,  0x1.4b884df982c42p-9,
    0x1.ef1bdcaaacebbp-10, -0x1.98db474ea2d3cp-11, -0x1.b912361461de6p-14, 0x1.0659707bf2052p-13,
    0x1.4c142cf659509p-18, -0x1.5127448b7c356p-16, -0x1.86d2cc7949557p-21, 0x1.d0bac9c35a3bdp-19,
    0x1.7703cc394809ep-22, -0x1.43caf02d3831p-21,  -0x1.19359018f540fp-23, 0x1.84c24b5f93bbap-24,
    0x1.174e0fe73e04p-25,  -0x1.15f19c45a5a5cp-27, -0x1.1453c949f9059p-28,
};
/* Relative error below 2^-56. */
static constant T INVERSE_GAMMA[] = {
    0x1.2788cfc6fb619p-1,   -0x1.4fcf4026afa2ep-1,  -0x1.5815e8fa270cep-5,  0x1.5512320b44009p-3,
    -0x1.59af103c32395p-5,  -0x1.3b4af2848da62p-7,  0x1.d919c5268cdadp-8,   -0x1.317112c947e0ap-10,
    -0x1.c364fc1909a62p-13, 0x1.0c8a776e0eecdp-13,  -0x1.51cf17a1b25c9p-16, -0x1.4fa9c6f477f67p-20,
    0x1.304ac8c08f101p-20,  -0x1.b9e7263f4e99ep-23, 0x1.4e2e20e6e9116p-28,  0x1.65ae6433d65f6p-28,
};
static constant T STIRLING[] = {
    0x1.5555555555555p-4,  -0x1.6c16c16c16c17p-9,  0x1.a01a01a01a01ap-11, -0x1.3813813813814p-11,
    0x1.b951e2b18ff23p-11, -0x1.f6ab0d9993c7dp-10, 0x1.a41a41a41a41ap-8,  -0x1.e4286cb0f5398p-6,
};
/* The bits of 2/pi, after a limb of zeros. */
static constant U TWO_OVER_PI[] = {
    0u,
    11743562013128004905u,
    18169587780923219392u,
    15808362127397457985u,
    18325537948574664033u,
    13196794004601950944u,
    452944820249399836u,
    18311050168422213438u,
    16754012890938950788u,
    16833452818741296705u,
    4148332274289687028u,
    11278244420634880059u,
    2303758334597371919u,
    17235013589178936607u,
    7869616827067468215u,
    5712322887342352941u,
    8441921394348257659u,
    4397547296490951402u,
    7780917995555872008u,
    6197850593633725355u,
};
#endif
