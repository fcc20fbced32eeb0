/* A layer of a neural network, as a tree that says how to compute one of its outputs. */
#pragma once

enum operation {
    CONSTANT,
    INPUT, /* These two vary within a SUM. */
    WEIGHT,
    BIAS,
    SUM, /* Of its operand, over the layer's inputs. */
    ADD,
    MULTIPLY,
    DIVIDE,
    MAXIMUM,
    EXP,
    LOG,
};

struct expression {
    enum operation operation;
    const struct expression *a, *b;
    float constant;
};

#define NODE(...) (&(const struct expression){.operation = __VA_ARGS__})
#define NUMBER(value) NODE(CONSTANT, .constant = (value))

struct layer {
    const char *name;
    unsigned input_count, output_count;
    const struct expression *output;
};

/* The inputs have a row for each sample, and the weights a row for each input. */
struct operands {
    const float *inputs, *weights, *biases;
};

/* On the host, for comparison. */
double evaluate(const struct layer *layer, struct operands operands, unsigned sample, unsigned output);
