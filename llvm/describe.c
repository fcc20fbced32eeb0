#include "llvm/describe.h"

#include "llvm/query.h"

static const char *describe_type(struct arena *arena, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return arena_printf(arena, "%u-bit integer", int_width(type));
    case LLVMHalfTypeKind:
        return "half";
    case LLVMBFloatTypeKind:
        return "bfloat";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMDoubleTypeKind:
        return "double";
    case LLVMFP128TypeKind:
    case LLVMX86_FP80TypeKind:
        return "long double";
    case LLVMPointerTypeKind:
        return "pointer";
    case LLVMVectorTypeKind:
        return arena_printf(arena, "vector of %u %ss", lane_count(type),
                            describe_type(arena, lane_type(type)));
    case LLVMArrayTypeKind:
        return "array";
    case LLVMStructTypeKind:
        return "struct";
    case LLVMTargetExtTypeKind:
        return "image, sampler or other object";
    default:
        return NULL;
    }
}

static const char *describe_operation(LLVMValueRef inst)
{
    switch (opcode_of(inst)) {
    case LLVMLoad:
        return "load";
    case LLVMStore:
        return "store";
    case LLVMAlloca:
        return "private variable";
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return "atomic update";
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMFDiv:
        return "division";
    case LLVMURem:
    case LLVMSRem:
    case LLVMFRem:
        return "remainder";
    case LLVMSelect:
    case LLVMPHI:
        return "choice";
    case LLVMGetElementPtr:
        return "address";
    default:
        break;
    }
    if (LLVMIsACastInst(inst))
        return "conversion";
    if (LLVMIsACmpInst(inst))
        return "comparison";
    if (LLVMIsATerminatorInst(inst))
        return "jump";
    return LLVMIsABinaryOperator(inst) ? "arithmetic" : "operation";
}

static const char *describe_instruction(struct arena *arena, LLVMValueRef inst)
{
    if (callee_of(inst))
        return arena_printf(arena, "call of '%s'", demangle(arena, name_of(callee_of(inst))));
    if (opcode_of(inst) == LLVMCall)
        return NULL;

    const char *operation = describe_operation(inst), *result = describe_type(arena, LLVMTypeOf(inst));
    const char *operand =
        LLVMGetNumOperands(inst) ? describe_type(arena, LLVMTypeOf(LLVMGetOperand(inst, 0))) : NULL;
    if (LLVMIsACastInst(inst) && operand && result)
        return arena_printf(arena, "%s from %s to %s", operation, operand, result);

    const char *type = opcode_of(inst) == LLVMStore || LLVMIsACmpInst(inst) ? operand : result;
    return type && !LLVMIsAAllocaInst(inst) ? arena_printf(arena, "%s, of type %s", operation, type)
                                            : operation;
}

const char *describe_value(struct arena *arena, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        return describe_instruction(arena, value);
    if (LLVMIsAGlobalValue(value))
        return arena_printf(arena, "'%s'", demangle(arena, name_of(value)));
    return describe_type(arena, LLVMTypeOf(value));
}

void print_llvm(LLVMModuleRef module, LLVMValueRef function, struct text *out)
{
    char *printed = function ? LLVMPrintValueToString(function) : LLVMPrintModuleToString(module);

    text_append(out, printed, strlen(printed));
    LLVMDisposeMessage(printed);
}
