#include "base/simdjson_bridge.h"
#include "base/json_parse.h"

#include <simdjson.h>

using simdjson::dom::element;
using simdjson::dom::element_type;

static_assert(TM_JSON_PADDING >= simdjson::SIMDJSON_PADDING, "simdjson reads past the text");

struct TmSimdjson {
    simdjson::dom::parser dom;
};

static TmJson *convert(TmArena *arena, element value) {
    TmJson *node = tm_json_new(arena, TM_JSON_NULL);
    switch (value.type()) {
    case element_type::OBJECT: {
        node->type = TM_JSON_OBJECT;
        simdjson::dom::object members = value.get_object().value_unsafe();
        for (auto member : members) {
            TmJson *child = convert(arena, member.value);
            child->key = member.key.data();
            child->key_length = member.key.size();
            tm_json_link(node, child);
        }
        break;
    }
    case element_type::ARRAY: {
        node->type = TM_JSON_ARRAY;
        simdjson::dom::array elements = value.get_array().value_unsafe();
        for (element child : elements) tm_json_link(node, convert(arena, child));
        break;
    }
    case element_type::STRING: {
        std::string_view text = value.get_string().value_unsafe();
        node->type = TM_JSON_STRING;
        node->as.string = tm_text_of(text.data(), text.size());
        break;
    }
    case element_type::INT64:
        node->type = TM_JSON_INTEGER;
        node->as.integer = value.get_int64().value_unsafe();
        break;
    case element_type::UINT64:
        node->type = TM_JSON_STRING;
        node->as.string = tm_text(
            tm_arena_printf(arena, "%" G_GUINT64_FORMAT, value.get_uint64().value_unsafe()));
        break;
    case element_type::DOUBLE:
        node->type = TM_JSON_REAL;
        node->as.real = value.get_double().value_unsafe();
        break;
    case element_type::BOOL:
        node->type = TM_JSON_BOOLEAN;
        node->as.boolean = value.get_bool().value_unsafe();
        break;
    default: break;
    }
    return node;
}

TmSimdjson *tm_simdjson_new(void) {
    auto *parser = new TmSimdjson;
    if (parser->dom.allocate(simdjson::dom::MINIMAL_DOCUMENT_CAPACITY, TM_JSON_MAX_DEPTH + 1))
        g_error("out of memory");
    return parser;
}

void tm_simdjson_free(TmSimdjson *parser) {
    delete parser;
}

TmJson *tm_simdjson_parse(TmSimdjson *parser, TmArena *arena, TmText text, gboolean padded,
                          gboolean *too_deep) {
    element root;
    simdjson::error_code code = parser->dom.parse(text.data, text.length, !padded).get(root);
    if (code == simdjson::MEMALLOC) g_error("out of memory");
    *too_deep = code == simdjson::DEPTH_ERROR;
    return code ? nullptr : convert(arena, root);
}

gboolean tm_simdjson_is_utf8(TmText text) {
    return simdjson::validate_utf8(text.data, text.length);
}
