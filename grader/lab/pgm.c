#include "lab/pgm.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/unicode.h"
#include "toolchain/probe.h"

enum { LARGEST_FILE_BYTES = 256 << 20, DEEPEST_SAMPLE = 65535 };

typedef struct {
    const unsigned char *at, *end;
    bool is_plain;
    int channels, white;
} Reader;

static void skip_comment(Reader *reader)
{
    while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
        reader->at++;
}

/* The next decimal number, after white space and comments; -1 if there is none. */
static int read_number(Reader *reader)
{
    while (reader->at < reader->end && (isspace(*reader->at) || *reader->at == '#')) {
        if (*reader->at++ == '#')
            skip_comment(reader);
    }
    int value = -1;
    for (; reader->at < reader->end && isdigit(*reader->at); reader->at++)
        if (value < 100000000)
            value = (value < 0 ? 0 : 10 * value) + (*reader->at - '0');
    return value;
}

static size_t sample_bytes(const Reader *reader)
{
    return !reader->is_plain && reader->white > 255 ? 2 : 1;
}

static int read_sample(Reader *reader)
{
    if (reader->is_plain)
        return read_number(reader);
    int value = *reader->at++;
    return sample_bytes(reader) == 2 ? value << 8 | *reader->at++ : value;
}

static bool is_kind(int digit, const char *kinds)
{
    return digit && strchr(kinds, digit);
}

static bool read_header(Reader *reader, Array *image, Error *error)
{
    if (reader->end - reader->at < 2 || reader->at[0] != 'P' || !is_kind(reader->at[1], "2356"))
        return FAIL(error, "not a PGM image; convert it first, for example with "
                           "`convert picture.jpg picture.pgm`");
    reader->is_plain = reader->at[1] < '5';
    reader->channels = reader->at[1] == '3' || reader->at[1] == '6' ? 3 : 1;
    reader->at += 2;
    int width = read_number(reader), height = read_number(reader);
    reader->white = read_number(reader);
    if (width < 1 || height < 1 || reader->white < 1 || reader->white > DEEPEST_SAMPLE)
        return FAIL(error, "the header needs a width, a height and a largest value up to %d",
                    DEEPEST_SAMPLE);
    *image = array_dense("image", ELEMENT_BYTE, width, height);
    if (width > PGM_LONGEST_SIDE || height > PGM_LONGEST_SIDE ||
        array_count(image) > PGM_MOST_PIXELS)
        return FAIL(error, "%d x %d pixels is too large: the limits are %d a side and %d in all",
                    width, height, PGM_LONGEST_SIDE, PGM_MOST_PIXELS);
    return true;
}

/* One white-space byte ends the header. Programs on Windows write two, which the size shows. */
static bool find_samples(Reader *reader, const Array *image, Error *error)
{
    size_t needed = array_count(image) * (size_t)reader->channels * sample_bytes(reader);
    if (reader->at < reader->end && *reader->at == '#')
        skip_comment(reader);
    size_t left = (size_t)(reader->end - reader->at);
    if (left <= needed)
        return FAIL(error, "the file ends before its %d x %d pixels do", image->width,
                    image->height);
    reader->at += left >= needed + 2 && memcmp(reader->at, "\r\n", 2) == 0 ? 2 : 1;
    return true;
}

static bool read_pixels(Reader *reader, const Array *image, Error *error)
{
    static const int luma_thousandths[] = {299, 587, 114};
    const int channels = reader->channels == 1 ? 1 : 3;
    for (uint64_t pixel = 0; pixel < array_count(image); pixel++) {
        int64_t sum = 0, white = 1000 * (int64_t)reader->white;
        for (int channel = 0; channel < channels; channel++) {
            int value = read_sample(reader);
            if (value < 0 || value > reader->white)
                return FAIL(error, "pixel %d of row %d is missing, or not a number from 0 to %d",
                            (int)(pixel % (uint64_t)image->width),
                            (int)(pixel / (uint64_t)image->width), reader->white);
            sum += (int64_t)value * (channels == 1 ? 1000 : luma_thousandths[channel]);
        }
        image->data[pixel] = (unsigned char)((255 * sum + white / 2) / white);
    }
    return true;
}

static bool parse_bytes(const char *bytes, size_t length, Array *image, Error *error)
{
    Reader reader = {.at = (const unsigned char *)bytes};
    reader.end = reader.at + length;
    if (!read_header(&reader, image, error) || !find_samples(&reader, image, error))
        return false;
    array_allocate(image);
    if (read_pixels(&reader, image, error))
        return true;
    array_free(image);
    return false;
}

bool pgm_parse(const char *bytes, size_t length, Array *image, Error *error)
{
    *image = (Array){0};
    if (length >= 2 && bytes[0] == 'P' && bytes[1] >= '5')
        return parse_bytes(bytes, length, image, error);
    /* A plain image is text, which an editor may have saved in its own encoding. */
    Text text = {0};
    unicode_normalise(&text, bytes, length);
    bool is_binary = text.length >= 2 && text.data[0] == 'P' && is_kind(text.data[1], "56");
    bool parsed = is_binary
                      ? FAIL(error, "a text editor has saved this binary image, and damaged it")
                      : parse_bytes(text_string(&text), text.length, image, error);
    text_free(&text);
    return parsed;
}

/* Netpbm's programs turn a PNG or a JPEG into a picture of our kind. Other files stay as they are.
 */
static bool decode(const char *path, Text *file, Error *error)
{
    const char *start = text_string(file);
    const char *decoder = text_starts_with(start, "\x89PNG") ? "pngtopnm -mix -background=white"
                          : text_starts_with(start, "\xff\xd8\xff") ? "jpegtopnm"
                                                                    : NULL;
    if (!decoder)
        return true;
    char *script = text_format("ulimit -v 2000000; command -v %.*s >/dev/null || exit 1; %s -quiet "
                               "<\"$1\" 2>/dev/null | head -c %d",
                               (int)strcspn(decoder, " "), decoder, decoder, LARGEST_FILE_BYTES);
    text_free(file);
    bool is_installed = PROBE(file, "/bin/sh", "-c", script, "sh", path);
    free(script);
    if (!is_installed)
        return FAIL(
            error,
            "%s: a PNG or JPEG needs the package netpbm. Install that, or save the picture as PGM",
            path);
    return file->length > 0 || FAIL(error, "%s is damaged, or too large to decode", path);
}

bool pgm_read(const char *path, Array *image, Error *error)
{
    Text file = {0};
    Error reason;
    bool read = file_read(path, LARGEST_FILE_BYTES, &file, error) && decode(path, &file, error) &&
                (pgm_parse(text_string(&file), file.length, image, &reason) ||
                 FAIL(error, "%s: %s", path, reason.message));
    text_free(&file);
    return read;
}

bool pgm_write(const char *path, const Array *image, Error *error)
{
    Text file = {0};
    text_addf(&file, "P5\n%d %d\n255\n", image->width, image->height);
    for (int y = 0; y < image->height; y++)
        text_add_bytes(&file, array_at(image, 0, y), (size_t)image->width);
    bool written = file_write(path, file.data, file.length, error);
    text_free(&file);
    return written;
}
