/* A build tool: `libocl-pack LIBRARY.bc ARCHIVE` cuts the library into pieces, and indexes them. The
 * overloads of a name share a piece, up to a number that keeps a piece quick to open. */
#include <err.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libocl/archive.h"
#include "libocl/mangling.h"
#include "support/text.h"
#include "support/vec.h"
#include "llvm/modules.h"

#define MAX_PIECE_FUNCTIONS 24
#define HEAVY_INSTRUCTIONS 16

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(symbol_of(*(const LLVMValueRef *)a), symbol_of(*(const LLVMValueRef *)b));
}

static bool are_overloads(LLVMValueRef a, LLVMValueRef b)
{
    struct signature first, second;

    return signature_parse(&first, symbol_of(a)) && signature_parse(&second, symbol_of(b)) &&
           strcmp(first.name, second.name) == 0;
}

static bool is_real(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);

    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* Long math on scalars: LLVM's clean-up would spend time on its body and gain nothing. */
static bool is_heavy(LLVMValueRef function)
{
    unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
    LLVMAttributeRef effects = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, memory);
    unsigned size = 0;

    if (!effects || LLVMGetEnumAttributeValue(effects) != 0)
        return false;
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p)) {
        if (!is_real(LLVMTypeOf(p)) && LLVMGetTypeKind(LLVMTypeOf(p)) != LLVMIntegerTypeKind)
            return false;
    }
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b)) {
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i))
            size++;
    }
    return size > HEAVY_INSTRUCTIONS && is_real(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

/* Returns the offset of the data. Bitcode must be aligned to a dword. */
static uint32_t append_aligned(struct text *archive, const void *data, size_t size)
{
    uint32_t offset = archive->length;

    text_append(archive, data, size);
    text_append(archive, "\0\0\0", align_up(size, sizeof(uint32_t)) - size);
    return offset;
}

/* Linking into a module of declarations is the C API's way to extract functions. They are linked only if
 * declared, because their linkage says so. */
static LLVMMemoryBufferRef extract(LLVMMemoryBufferRef library, const LLVMValueRef *functions, unsigned count)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(functions[0]));
    LLVMModuleRef piece = LLVMModuleCreateWithNameInContext("", context);

    for (unsigned i = 0; i < count; i++)
        declare_like(piece, functions[i]);
    if (LLVMLinkModules2(piece,
                         load_lazily(context, LLVMGetBufferStart(library), LLVMGetBufferSize(library))))
        errx(EXIT_FAILURE, "cannot extract %s", symbol_of(functions[0]));
    LLVMSetTarget(piece, "");
    LLVMSetDataLayout(piece, "");

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(piece);
    LLVMDisposeModule(piece);
    return bitcode;
}

static void add_piece(struct text *archive, LLVMMemoryBufferRef library, const LLVMValueRef *functions,
                      unsigned count, struct archive_entry *entries)
{
    LLVMMemoryBufferRef bitcode = extract(library, functions, count);
    uint32_t size = LLVMGetBufferSize(bitcode);
    uint32_t piece = append_aligned(archive, LLVMGetBufferStart(bitcode), size);

    for (unsigned i = 0; i < count; i++)
        entries[i] = (struct archive_entry){entries[i].name, piece, size, is_heavy(functions[i])};
    LLVMDisposeMemoryBuffer(bitcode);
}

static void pack(struct text *archive, LLVMModuleRef module, const LLVMValueRef *functions, unsigned count)
{
    LLVMMemoryBufferRef library = LLVMWriteBitcodeToMemoryBuffer(module);
    size_t index_size = sizeof(struct archive) + count * sizeof(struct archive_entry);
    struct archive *index = calloc(1, index_size);

    if (!index)
        err(EXIT_FAILURE, "index");
    index->count = count;
    append_aligned(archive, index, index_size);
    for (unsigned i = 0; i < count; i++)
        index->entries[i].name =
            append_aligned(archive, symbol_of(functions[i]), strlen(symbol_of(functions[i])) + 1);
    for (unsigned first = 0, end = 1; first < count; first = end++) {
        while (end < MIN(count, first + MAX_PIECE_FUNCTIONS) &&
               are_overloads(functions[first], functions[end]))
            end++;
        add_piece(archive, library, functions + first, end - first, index->entries + first);
    }
    if (archive->truncated)
        errx(EXIT_FAILURE, "out of memory");
    memcpy(archive->data, index, index_size);
    free(index);
    LLVMDisposeMemoryBuffer(library);
}

static LLVMModuleRef read_module(LLVMContextRef context, const char *path)
{
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef module;
    char *problem;

    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &problem))
        errx(EXIT_FAILURE, "%s: %s", path, problem);
    if (LLVMParseBitcodeInContext2(context, bitcode, &module))
        errx(EXIT_FAILURE, "%s is not bitcode", path);
    LLVMDisposeMemoryBuffer(bitcode);
    return module;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: libocl-pack LIBRARY.bc ARCHIVE");

    jmp_buf out_of_memory;
    struct arena arena = {.out_of_memory = &out_of_memory};
    if (setjmp(out_of_memory))
        errx(EXIT_FAILURE, "out of memory");

    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = read_module(context, argv[1]);
    VEC(LLVMValueRef) functions = {0};
    struct text archive = {0};

    foreach_function (function, module) {
        if (!LLVMIsDeclaration(function)) {
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
            vec_push(&arena, &functions, function);
        }
    }
    qsort(functions.items, functions.count, sizeof(LLVMValueRef), compare_symbols);
    pack(&archive, module, functions.items, functions.count);

    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(archive.data, archive.length, 1, file) != 1 || fclose(file))
        err(EXIT_FAILURE, "%s", argv[2]);
    text_free(&archive);
    arena_free(&arena);
    LLVMContextDispose(context);
    return EXIT_SUCCESS;
}
