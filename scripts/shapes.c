/* shapes.c: writes the C table known_shapes of likeness.h.
 * Usage: shapes FILE..., where each lab's starter, labs/LAB/..., comes before its solutions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "class/scoring/likeness.h"

int main(int argc, char **argv)
{
    TokenShape starter = {0};
    puts("#include \"class/scoring/likeness.h\"\nconst TokenShape known_shapes[] = {");
    for (int i = 1; i < argc; i++) {
        Text source = {0}, hashes = {0};
        Error error;
        if (!file_read(argv[i], 1 << 20, &source, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        TokenShape shape = likeness_shape(text_string(&source));
        bool is_starter = text_starts_with(argv[i], "labs/");
        size_t count = 0;
        for (size_t k = 0; !is_starter && k < shape.count; k++)
            if (!likeness_has(&starter, shape.hashes[k])) {
                text_addf(&hashes, "%uU,", shape.hashes[k]);
                count++;
            }
        const char *lab = strchr(argv[i], '/') + 1;
        if (is_starter || count)
            printf("{\"%.*s\", \"%s\", %uU, %zu, (uint32_t[]){%s0}},\n", (int)strcspn(lab, "/"),
                   lab, argv[i], shape.exact, count, text_string(&hashes));
        free(is_starter ? starter.hashes : shape.hashes);
        starter = is_starter ? shape : starter;
        text_free(&source);
        text_free(&hashes);
    }
    free(starter.hashes);
    puts("{0}};");
    return fflush(stdout) != 0;
}
