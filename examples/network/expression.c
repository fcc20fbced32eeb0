#include "expression.h"

#include <math.h>

/* `inputs` and `weights` point to the elements of the present term. */
static double value_of(const struct layer *layer, const struct expression *node, struct operands at)
{
    double sum = 0;

    switch (node->operation) {
    case CONSTANT:
        return node->constant;
    case INPUT:
        return *at.inputs;
    case WEIGHT:
        return *at.weights;
    case BIAS:
        return *at.biases;
    case SUM:
        for (unsigned i = 0; i < layer->input_count; i++)
            sum +=
                value_of(layer, node->a,
                         (struct operands){at.inputs + i, at.weights + i * layer->output_count, at.biases});
        return sum;
    case ADD:
        return value_of(layer, node->a, at) + value_of(layer, node->b, at);
    case MULTIPLY:
        return value_of(layer, node->a, at) * value_of(layer, node->b, at);
    case DIVIDE:
        return value_of(layer, node->a, at) / value_of(layer, node->b, at);
    case MAXIMUM:
        return fmax(value_of(layer, node->a, at), value_of(layer, node->b, at));
    case EXP:
        return exp(value_of(layer, node->a, at));
    default:
        return log(value_of(layer, node->a, at));
    }
}

double evaluate(const struct layer *layer, struct operands operands, unsigned sample, unsigned output)
{
    return value_of(layer, layer->output,
                    (struct operands){operands.inputs + sample * layer->input_count,
                                      operands.weights + output, operands.biases + output});
}
