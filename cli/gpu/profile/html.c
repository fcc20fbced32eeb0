/* The report as one page. It has no scripts, and its policy forbids them and every fetch. */
#include <locale.h>
#include <math.h>
#include <wchar.h>

#include "cli/gpu/profile/profile.h"
#include "hw/isa.h"

enum { TIMELINE_WIDTH = 1000, LANE_HEIGHT = 18, LABEL_WIDTH = 190, LABEL_LETTERS = 26, TICKS = 5 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=viewport content=\"width=device-width\">\n<style>\n"
    ":root { color-scheme: light dark; --rule: #8884; --dim: #777 }\n"
    "body { font: 14px/1.4 system-ui, sans-serif; margin: 20px }\n"
    "h1 { font: 600 18px monospace; overflow-wrap: anywhere; margin-bottom: 0 }\n"
    "h2 { font-size: 16px; margin: 22px 0 6px }\n"
    "p, .number, .gap { color: var(--dim) }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 0 8px; text-align: right; vertical-align: top; white-space: pre }\n"
    "th { border-bottom: 1px solid var(--rule) }\n"
    ".text, .kernels :first-child, .gap td { text-align: left }\n"
    ".source { font: 12px/1.45 monospace; width: 100% }\n"
    ".source td.text { white-space: pre-wrap; tab-size: 4; width: 50% }\n"
    ".source tr:has(.code) { border-block: 1px solid var(--rule) }\n"
    ".code { max-height: 5.8em; overflow: auto; white-space: nowrap; text-align: left; width: 36vw }\n"
    "[style^='--heat'] { background: hsl(18 100% 55% / var(--heat)) }\n"
    "svg { width: 100%; max-width: 1400px; font-size: 11px; fill: currentColor }\n"
    "svg line { stroke: var(--rule) }\n"
    "</style>\n";

/* A byte that is no part of a UTF-8 character is taken as Latin-1. */
static void write_escaped(struct text *out, const char *text, size_t length)
{
    static locale_t utf8;

    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);

    locale_t previous = uselocale(utf8);
    for (size_t size; length; text += size, length -= size) {
        wchar_t letter;

        size = mbrtowc(&letter, text, length, &(mbstate_t){0});
        if (!size || size > length) {
            letter = (unsigned char)*text;
            size = 1;
        }
        if (letter >= ' ' && letter <= '~' && !strchr("<>&\"'", letter))
            text_append(out, text, 1);
        else
            text_printf(out, "&#%d;", letter < ' ' && letter != '\t' ? ' ' : letter);
    }
    uselocale(previous);
}

static void write_string(struct text *out, const char *text)
{
    write_escaped(out, text, strlen(text));
}

static void write_cells(struct text *out, const char *tag, const char *const *cells, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        text_printf(out, "<%s>", tag);
        write_string(out, cells[i]);
    }
}

/* The root lets small shares show too. */
static void start_heated(struct text *out, const char *tag, double share)
{
    text_printf(out, "<%s style=\"--heat:%.2f\">", tag, 0.8 * sqrt(share));
}

static void write_kernels(const struct profile *profile, struct text *out)
{
    const char *cells[KERNEL_COLUMNS];
    unsigned count = kernel_cells(profile, NULL, cells);

    text_printf(out, "<h2>Kernels</h2>\n<table class=kernels><tr>");
    write_cells(out, "th", cells, count);
    vec_foreach (code, &profile->codes) {
        kernel_cells(profile, *code, cells);
        text_printf(out, "\n<tr><td><a href=#kernel%u>", (*code)->rank);
        write_string(out, cells[0]);
        text_printf(out, "</a>");
        write_cells(out, "td", cells + 1, count - 1);
    }
    text_printf(out, "\n</table>\n");
}

static void write_launch(const struct launch *launch, double left, double width, struct text *out)
{
    const uint32_t *global = launch->global, *local = launch->local;
    unsigned rank = launch->code->rank;

    text_printf(out, "<rect x=%.2f y=%u width=%.2f height=%d fill=\"hsl(%u 65%% 52%%)\"><title>",
                LABEL_WIDTH + left, rank * LANE_HEIGHT + 2, width, LANE_HEIGHT - 4, (210 + rank * 137) % 360);
    write_string(out, launch->code->name);
    text_printf(out, ": %s, %ux%ux%u in groups of %ux%ux%u</title></rect>\n",
                duration_text(launch->end - launch->start), global[0], global[1], global[2], local[0],
                local[1], local[2]);
}

/* A lane for each kernel. A launch that would be hidden under the one before it is left out. */
static void write_timeline(const struct profile *profile, struct text *out)
{
    unsigned height = profile->codes.count * LANE_HEIGHT;
    double *drawn_to = arena_array(&cli_arena, double, profile->codes.count);
    uint64_t end = 1;

    vec_foreach (launch, &profile->launches)
        end = MAX(end, launch->end);
    text_printf(out, "<h2>Launches</h2>\n<svg viewBox=\"0 0 %d %u\">\n", LABEL_WIDTH + TIMELINE_WIDTH + 2,
                height + LANE_HEIGHT);
    for (unsigned tick = 0; tick <= TICKS; tick++) {
        unsigned x = LABEL_WIDTH + TIMELINE_WIDTH * tick / TICKS;

        text_printf(out, "<line x1=%u x2=%u y2=%u /><text x=%u y=%u text-anchor=end>%s</text>\n", x, x,
                    height, x, height + LANE_HEIGHT - 4, duration_text((double)end * tick / TICKS));
    }
    vec_foreach (code, &profile->codes) {
        text_printf(out, "<text y=%u>", ((*code)->rank + 1) * LANE_HEIGHT - 5);
        write_escaped(out, (*code)->name, strnlen((*code)->name, LABEL_LETTERS));
        text_printf(out, "</text>\n");
    }
    vec_foreach (launch, &profile->launches) {
        double left = (double)launch->start * TIMELINE_WIDTH / end,
               right = (double)launch->end * TIMELINE_WIDTH / end;
        double width = MAX(right - left - 1, 1);

        if (right < drawn_to[launch->code->rank])
            continue;
        drawn_to[launch->code->rank] = left + width;
        write_launch(launch, left, width, out);
    }
    text_printf(out, "</svg>\n");
}

static void write_assembly(const struct profile *profile, const struct code *code, const struct row *row,
                           struct text *out)
{
    const struct gen_device *device = gen_device_by_pci_id(code->program->device_id);

    text_printf(out, "<div class=code>");
    vec_foreach (instruction, &row->instructions) {
        uint32_t offset = instruction->offset;
        struct text assembly = {0};
        struct gen_inst inst;

        gen_decode(device, code->kernel->code + offset, code->kernel->code_size - offset, &inst);
        gen_print(device, &inst, offset, &assembly);
        start_heated(out, "div", share_of(profile, code, instruction->cost));
        text_printf(out, "<span class=number>%04u</span> ", offset);
        write_string(out, text_string(&assembly));
        text_printf(out, "</div>");
        text_free(&assembly);
    }
    text_printf(out, "</div>");
}

static void write_source(const struct profile *profile, const struct code *code, struct text *out)
{
    const char *cells[ROW_COLUMNS];
    unsigned count = row_cells(profile, NULL, NULL, cells);
    row_list rows = annotate(code);

    text_printf(out, "<h2 id=kernel%u>", code->rank);
    write_string(out, code->name);
    text_printf(out, "</h2>\n");
    if (code->guards) {
        text_printf(out, "<p>Guards: ");
        write_string(out, code->guards);
    }
    if (*planning_text(code))
        text_printf(out, "<p>Planned launches: %s", planning_text(code));
    text_printf(out, "<table class=source><tr>");
    write_cells(out, "th", cells, count);
    text_printf(out, "<th><th class=text>source<th class=text>assembly\n");
    vec_foreach (row, &rows) {
        if (row->follows_gap) {
            text_printf(out, "<tr class=gap><td colspan=%u><td colspan=2>", count + 1);
            write_string(out, row->file);
        }
        row_cells(profile, code, &row->cost, cells);
        text_printf(out, "<tr>");
        write_cells(out, "td", cells, count);
        text_printf(out, "<td class=number>%.0u", row->number);
        start_heated(out, "td class=text", share_of(profile, code, &row->cost));
        write_escaped(out, row->text, strcspn(row->text, "\r\n"));
        text_printf(out, "</td><td>");
        if (row->instructions.count)
            write_assembly(profile, code, row, out);
        text_printf(out, "</td>\n");
    }
    text_printf(out, "</table>\n");
}

void write_html_report(const struct profile *profile, struct text *out)
{
    text_printf(out, "%s<title>", head);
    write_string(out, profile->command);
    text_printf(out, "</title>\n<h1>");
    write_string(out, profile->command);
    text_printf(out, "</h1>\n<p>");
    write_string(out, summary_text(profile));
    text_printf(out, "</p>\n");
    write_kernels(profile, out);
    write_timeline(profile, out);
    vec_foreach (code, &profile->codes)
        write_source(profile, *code, out);
    text_printf(out, "</html>\n");
}
