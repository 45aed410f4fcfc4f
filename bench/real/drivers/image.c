// Reads lines "FORMAT PICTURE WIDTH HEIGHT CHANNELS QUALITY". Draws each picture,
// encodes and decodes it, and prints the file's size, the error and a checksum.
// FORMAT is png, jpg, bmp or tga; QUALITY is JPEG's, or PNG's level of compression.
#include <string.h>

#define STBI_NO_SIMD // the native build should run the same code as the module
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "driver.h"

enum { max_side = 1024 };

static unsigned char pixels[max_side * max_side * 4], file[2 * sizeof pixels];
static int file_size;

static void append(void *context, void *bytes, int size) {
	if (size > (int)sizeof file - file_size) fail("image", "the file is too large");
	memcpy(file + file_size, bytes, size);
	file_size += size;
}

static int clouds(int x, int y, int c) { return (x * x / 97 + y * (c + 2) + x * y / 61) / 3 + next_random() % 9; }
static int rings(int x, int y, int c) { return (x * x + y * y) / (40 + 9 * c); }
static int chart(int x, int y, int c) { return y % 32 == 0 ? 0 : y > x / 12 * 37 % 200 ? 60 * c + x / 12 * 20 : 255; }
static int noise(int x, int y, int c) { return next_random(); }

static void draw(const char *picture, int width, int height, int channels) {
	int (*shade)(int, int, int) = !strcmp(picture, "clouds") ? clouds
		: !strcmp(picture, "rings") ? rings
		: !strcmp(picture, "chart") ? chart
		: !strcmp(picture, "noise") ? noise : NULL;
	if (!shade) fail(picture, "no such picture");
	unsigned char *next = pixels;
	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			for (int c = 0; c < channels; c++) *next++ = shade(x, y, c);
}

static int encode(const char *format, int width, int height, int channels, int quality) {
	file_size = 0;
	stbi_write_png_compression_level = quality;
	if (!strcmp(format, "png")) return stbi_write_png_to_func(append, NULL, width, height, channels, pixels, 0);
	if (!strcmp(format, "jpg")) return stbi_write_jpg_to_func(append, NULL, width, height, channels, pixels, quality);
	if (!strcmp(format, "bmp")) return stbi_write_bmp_to_func(append, NULL, width, height, channels, pixels);
	if (!strcmp(format, "tga")) return stbi_write_tga_to_func(append, NULL, width, height, channels, pixels);
	return 0;
}

int main(void) {
	char format[16], picture[16];
	int width, height, channels, quality, fields;
	while ((fields = scanf("%15s %15s %d %d %d %d", format, picture, &width, &height, &channels, &quality)) == 6) {
		if (width < 1 || width > max_side || height < 1 || height > max_side || channels < 1 || channels > 4)
			fail(picture, "want sides of 1 to 1024 and 1 to 4 channels");
		draw(picture, width, height, channels);
		if (!encode(format, width, height, channels, quality)) fail(format, "cannot encode");
		unsigned char *decoded = stbi_load_from_memory(file, file_size, &width, &height, NULL, channels);
		if (!decoded) fail(format, stbi_failure_reason());
		int size = width * height * channels, error = 0;
		for (int i = 0; i < size; i++) error += abs(decoded[i] - pixels[i]);
		printf("%s %s: %d bytes, error %d, %08x\n", format, picture, file_size, error, digest(0, decoded, size));
		stbi_image_free(decoded);
	}
	if (fields != EOF) fail("input", "want FORMAT PICTURE WIDTH HEIGHT CHANNELS QUALITY");
	return 0;
}
