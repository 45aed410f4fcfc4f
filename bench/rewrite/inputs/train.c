// A small program to compile, link and take apart: it counts the words of its input in a tree.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
	struct node *child[2];
	unsigned count;
	char word[32];
};

static struct node *add(struct node *tree, const char *word) {
	if (!tree) {
		if (!(tree = calloc(1, sizeof *tree))) abort();
		strcpy(tree->word, word);
	}
	int order = strcmp(word, tree->word);
	if (order == 0) tree->count++;
	else tree->child[order > 0] = add(tree->child[order > 0], word);
	return tree;
}

static double print(const struct node *tree) {
	if (!tree) return 0;
	double before = print(tree->child[0]);
	printf("%5u %s\n", tree->count, tree->word);
	return before + tree->count + print(tree->child[1]);
}

int main(void) {
	struct node *tree = NULL;
	char word[sizeof tree->word];
	size_t length = 0;
	for (int c; (c = getchar()) != EOF;) {
		if (isalpha(c) && length + 1 < sizeof word) {
			word[length++] = tolower(c);
		} else if (length) {
			word[length] = 0;
			tree = add(tree, word);
			length = 0;
		}
	}
	printf("%g words\n", print(tree));
}
