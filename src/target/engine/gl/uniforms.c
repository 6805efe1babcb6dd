/* An engine asks the driver which uniforms a shader has, and raises an error if a game sends to
 * another. So they are read from the GLSL, which the engine has already validated. Every branch of
 * an #if counts, and so does a uniform that a driver would optimise away. */
#include <ctype.h>
#include <string.h>

#include "target/engine/gl/context.h"

enum { DEEPEST_MACRO = 8, DEEPEST_STRUCT = 8, MOST_ELEMENTS = 4096 };

static const struct {
    const char *name;
    GLenum type;
} types[] = {{"float", GL_FLOAT},
             {"vec2", GL_FLOAT_VEC2},
             {"vec3", GL_FLOAT_VEC3},
             {"vec4", GL_FLOAT_VEC4},
             {"int", GL_INT},
             {"ivec2", GL_INT_VEC2},
             {"ivec3", GL_INT_VEC3},
             {"ivec4", GL_INT_VEC4},
             {"uint", GL_UNSIGNED_INT},
             {"uvec2", GL_UNSIGNED_INT_VEC2},
             {"uvec3", GL_UNSIGNED_INT_VEC3},
             {"uvec4", GL_UNSIGNED_INT_VEC4},
             {"bool", GL_BOOL},
             {"bvec2", GL_BOOL_VEC2},
             {"bvec3", GL_BOOL_VEC3},
             {"bvec4", GL_BOOL_VEC4},
             {"mat2", GL_FLOAT_MAT2},
             {"mat3", GL_FLOAT_MAT3},
             {"mat4", GL_FLOAT_MAT4},
             {"mat2x2", GL_FLOAT_MAT2},
             {"mat2x3", GL_FLOAT_MAT2x3},
             {"mat2x4", GL_FLOAT_MAT2x4},
             {"mat3x2", GL_FLOAT_MAT3x2},
             {"mat3x3", GL_FLOAT_MAT3},
             {"mat3x4", GL_FLOAT_MAT3x4},
             {"mat4x2", GL_FLOAT_MAT4x2},
             {"mat4x3", GL_FLOAT_MAT4x3},
             {"mat4x4", GL_FLOAT_MAT4},
             {"sampler2D", GL_SAMPLER_2D},
             {"sampler3D", GL_SAMPLER_3D},
             {"samplerCube", GL_SAMPLER_CUBE},
             {"sampler2DArray", GL_SAMPLER_2D_ARRAY},
             {"sampler2DShadow", GL_SAMPLER_2D_SHADOW},
             {"samplerCubeShadow", GL_SAMPLER_CUBE_SHADOW},
             {"sampler2DArrayShadow", GL_SAMPLER_2D_ARRAY_SHADOW}};

typedef struct token {
    const char *start;
    int length;
} token;

typedef struct macro {
    token name;
    const char *body, *end;
} macro;

typedef struct shader {
    LIST(token) tokens; /* ended by an empty one */
    LIST(macro) macros;
    gl_uniforms *out;
} shader;

static bool same(token a, token b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

static bool is(token word, const char *spelling) {
    return same(word, (token){spelling, (int)strlen(spelling)});
}

/* A word, a number or one other character; empty at the end. */
static token next_token(const char **at, const char *end) {
    const char *start = *at;
    while (start < end) {
        if (strncmp(start, "//", 2) == 0) {
            start = strchrnul(start, '\n');
        } else if (strncmp(start, "/*", 2) == 0) {
            const char *close = strstr(start + 2, "*/");
            start = close ? close + 2 : end;
        } else if (isspace((unsigned char)*start)) {
            start++;
        } else {
            break;
        }
    }
    const char *stop = start;
    while (stop < end && (isalnum((unsigned char)*stop) || *stop == '_')) stop++;
    *at = stop + (stop == start && start < end);
    return (token){start, (int)(*at - start)};
}

static void read_tokens(shader *self, const char *at, const char *end, int depth) {
    for (token word; (word = next_token(&at, end)).length;) {
        if (is(word, "#")) {
            const char *line_end = strchrnul(at, '\n');
            bool defines = is(next_token(&at, line_end), "define");
            token name = next_token(&at, line_end);
            if (defines && *at != '(') LIST_PUSH(&self->macros, (macro){name, at, line_end});
            at = line_end;
            continue;
        }
        size_t found = depth < DEEPEST_MACRO ? self->macros.count : 0;
        while (found && !same(self->macros.items[found - 1].name, word)) found--;
        if (found) {
            macro used = self->macros.items[found - 1];
            read_tokens(self, used.body, used.end, depth + 1);
        } else if (!is(word, "lowp") && !is(word, "mediump") && !is(word, "highp")) {
            LIST_PUSH(&self->tokens, word);
        }
    }
}

/* The token after "FIRST NAME MARK", as in "struct Light {", or NULL. */
static const token *find_definition(const shader *self, const token *before, const char *first,
                                    token name, const char *mark) {
    for (const token *at = self->tokens.items; at + 2 < before; at++)
        if (is(at[0], first) && same(at[1], name) && is(at[2], mark)) return at + 3;
    return NULL;
}

/* An array's size: whole numbers and constants, with + - * / and brackets. */
static long read_size(const shader *self, const token **at) {
    long sum = 0, term = 0;
    for (char sign = '+'; (*at)->length; sign = *(*at)++->start) {
        token word = *(*at)++;
        const token *constant = find_definition(self, *at, "int", word, "=");
        long value = strtol(word.start, NULL, 0);
        if (is(word, "(")) {
            value = read_size(self, at);
            *at += (*at)->length > 0;
        } else if (constant) {
            value = read_size(self, &constant);
        }
        if (labs(value) > MOST_ELEMENTS || labs(term) > MOST_ELEMENTS) return MOST_ELEMENTS;
        if (sign == '+' || sign == '-') sum += term;
        term = sign == '*'   ? term * value
               : sign == '/' ? term / (value ? value : 1)
               : sign == '-' ? -value
                             : value;
        if ((*at)->length != 1 || !strchr("+-*/", *(*at)->start)) break;
    }
    return sum + term;
}

/* 0 if no "[N]" comes next. */
static long read_brackets(const shader *self, const token **at) {
    if (!is(**at, "[")) return 0;
    ++*at;
    long size = is(**at, "]") ? MOST_ELEMENTS : read_size(self, at);
    *at += is(**at, "]");
    return size;
}

static void add_uniform(shader *self, const char *name, GLenum type, long count) {
    for (size_t i = 0; i < self->out->count; i++)
        if (strcmp(self->out->items[i].name, name) == 0) return;
    LIST_PUSH(self->out, (gl_uniform){string_copy(name), type, count > 0 ? (GLint)count : 1});
}

/* Reads "TYPE a, b[2] = ...;", and returns what follows. A struct gives one for each member. */
static const token *read_declaration(shader *self, const token *at, const char *prefix, int depth) {
    if (!at->length) return at;
    const token *members = find_definition(self, at, "struct", *at, "{");
    GLenum type = 0;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (is(*at, types[i].name)) type = types[i].type;
    at++;
    for (long size_of_type = read_brackets(self, &at); at->length;) {
        token word = *at++;
        long size = size_of_type + read_brackets(self, &at);
        char *name = string_format("%s%.*s", prefix, word.length, word.start);
        if (type) add_uniform(self, name, type, size);
        for (long i = 0; members && depth < DEEPEST_STRUCT && i < (size ? size : 1); i++) {
            char *inner = size ? string_format("%s[%ld].", name, i) : string_format("%s.", name);
            for (const token *member = members; member->length && !is(*member, "}");)
                member = read_declaration(self, member, inner, depth + 1);
            free(inner);
        }
        free(name);
        for (int open = 0; at->length && !is(*at, ";") && (open || !is(*at, ",")); at++)
            open += is(*at, "(") - is(*at, ")");
        if (at->length && is(*at++, ";")) break;
    }
    return at;
}

void gl_add_uniforms(const char *source, gl_uniforms *out) {
    shader self = {.out = out};
    read_tokens(&self, source, source + strlen(source), 0);
    LIST_PUSH(&self.tokens, (token){"", 0});
    for (const token *at = self.tokens.items; at->length;)
        at = is(*at, "uniform") ? read_declaration(&self, at + 1, "", 0) : at + 1;
    LIST_FREE(&self.tokens);
    LIST_FREE(&self.macros);
}
