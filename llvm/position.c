#include "llvm/position.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "llvm/shim.h"

enum { MAX_USERS_DEEP = 4, MAX_USERS_WIDE = 8 };

/* Before describe_sources a line is plain, and after it packed; its low bits are the same. */
static const char *format_position(struct arena *arena, LLVMMetadataRef scope, unsigned line)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    unsigned length;

    if (!file || !line)
        return NULL;

    const char *name = LLVMDIFileGetFilename(file, &length);
    return arena_printf(arena, "%.*s:%u: ", (int)length, name, unpack_position(line, 0).line);
}

static const char *declared_position(struct arena *arena, LLVMValueRef global)
{
    LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(global));
    unsigned kind = LLVMGetMDKindIDInContext(llvm, POSITION_METADATA, strlen(POSITION_METADATA)), length;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef node = NULL;

    for (size_t i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(llvm, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);

    LLVMValueRef string = node && LLVMGetNumOperands(node) ? LLVMGetOperand(node, 0) : NULL;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    return text ? arena_printf(arena, "%.*s: ", (int)length, text) : NULL;
}

static const char *own_position(struct arena *arena, LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return declared_position(arena, value);

    LLVMMetadataRef place = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
    if (place)
        return format_position(arena, LLVMDILocationGetScope(place), LLVMDILocationGetLine(place));

    LLVMMetadataRef definition =
        LLVMIsAFunction(value) && !LLVMIsDeclaration(value) ? LLVMGetSubprogram(value) : NULL;
    return definition ? format_position(arena, definition, LLVMDISubprogramGetLine(definition)) : NULL;
}

static const char *find_position(struct arena *arena, LLVMValueRef value, unsigned depth)
{
    const char *position = own_position(arena, value);
    unsigned tried = 0;

    /* Numbers are shared by all that have them, and newer LLVMs do not list their users. */
    if (position || !depth ||
        (LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && !LLVMGetNumOperands(value)))
        return position;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && !position && tried++ < MAX_USERS_WIDE;
         use = LLVMGetNextUse(use))
        position = find_position(arena, LLVMGetUser(use), depth - 1);
    return position;
}

const char *position_of(struct arena *arena, LLVMValueRef value)
{
    const char *position = value ? find_position(arena, value, MAX_USERS_DEEP) : NULL;

    if (!position && value && LLVMIsAInstruction(value) && LLVMGetInstructionParent(value))
        position = own_position(arena, LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)));
    return position ? position : "";
}
