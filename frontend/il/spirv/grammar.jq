# Writes the tables of grammar.h, from the core grammar and that of OpenCL.std.

# Where a number has several names, the first is the one of the core specification.
def table($name; rows):
    "const struct spirv_name spirv_\($name)[] = {",
    ([rows] | unique_by(.[0])[] | "    {\(.[0]), \(.[2] // 0), \"\(.[1])\"},"),
    "    {0},\n};";

def enumeration($name; $kind):
    table($name; .[0].operand_kinds[] | select(.kind == $kind).enumerants[] | [.value, .enumerant]);

def instructions($name; list): table($name; list | [.opcode, .opname, (.operands | length)]);

"#include \"frontend/il/spirv/grammar.h\"",
instructions("instructions"; .[0].instructions[]),
instructions("extended_instructions"; .[1].instructions[]),
enumeration("built_ins"; "BuiltIn"),
enumeration("capabilities"; "Capability"),
enumeration("execution_models"; "ExecutionModel"),
enumeration("execution_modes"; "ExecutionMode"),
enumeration("addressing_models"; "AddressingModel"),
enumeration("memory_models"; "MemoryModel"),
enumeration("storage_classes"; "StorageClass")
