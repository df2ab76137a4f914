// Draws with Cairo the few kinds of SVG element that Canvas writes. Pango sets the text: it joins the letters
// of scripts such as Arabic, orders them, and finds a font that has them.

#include <cairo-pdf.h>
#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <charconv>
#include <filesystem>
#include <memory>
#include <mutex>
#include <numbers>
#include <pugixml.hpp>
#include <stdexcept>

#include "core/support/files.hpp"
#include "experiments/document/drawing/svg.hpp"

namespace mdcbench::svg {
namespace {

constexpr double points_per_pixel = 0.75;

template <typename T, typename Release>
std::unique_ptr<T, Release> owned(T* pointer, Release release) {
    return {pointer, release};
}

cairo_status_t append_to_string(void* bytes, const unsigned char* data, unsigned length) noexcept try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), length);
    return CAIRO_STATUS_SUCCESS;
} catch (const std::exception&) {
    return CAIRO_STATUS_NO_MEMORY;
}

/// A wheel must draw on a system without fonts, so it has some beside this program or library.
void use_bundled_fonts() {
    const std::filesystem::path file = own_binary().replace_filename("bundled-fonts/fonts.conf");
    std::error_code absent;
    if (!std::filesystem::exists(file, absent)) return;
    const auto config = owned(FcConfigCreate(), FcConfigDestroy);
    FcConfigParseAndLoad(config.get(), reinterpret_cast<const FcChar8*>(file.c_str()), FcTrue);
    FcConfigSetCurrent(config.get());
}

/// Takes the numbers at the start of `text` off it.
std::vector<double> take_numbers(std::string_view& text) {
    std::vector<double> numbers;
    for (double value = 0;; numbers.push_back(value)) {
        if (text.starts_with(' ')) text.remove_prefix(1);
        const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        if (error != std::errc()) return numbers;
        text = {end, text.end()};
    }
}

/// colour: #rgb or #rrggbb.
void set_colour(cairo_t* cairo, const char* colour) {
    constexpr double full = 65535;
    PangoColor parsed{};
    pango_color_parse(&parsed, colour);
    cairo_set_source_rgb(cairo, parsed.red / full, parsed.green / full, parsed.blue / full);
}

void trace(cairo_t* cairo, std::string_view outline) {
    while (!outline.empty()) {
        const char command = outline.front();
        outline.remove_prefix(1);
        const std::vector<double> n = take_numbers(outline);
        Point at;
        cairo_get_current_point(cairo, &at.x, &at.y);
        switch (command) {
            case 'M':
                cairo_move_to(cairo, n.at(0), n.at(1));
                break;
            case 'L':
                cairo_line_to(cairo, n.at(0), n.at(1));
                break;
            case 'm':
                cairo_rel_move_to(cairo, n.at(0), n.at(1));
                break;
            case 'l':
                cairo_rel_line_to(cairo, n.at(0), n.at(1));
                break;
            case 'h':
                cairo_rel_line_to(cairo, n.at(0), 0);
                break;
            case 'v':
                cairo_rel_line_to(cairo, 0, n.at(0));
                break;
            case 'z':
                cairo_close_path(cairo);
                break;
            case 'a': {
                const double from = n.at(5) > 0 ? std::numbers::pi : 0;
                cairo_arc_negative(cairo, at.x + n[5] / 2, at.y, n[0], from, from - std::numbers::pi);
                break;
            }
            default:
                throw std::logic_error(std::string("a figure has the unknown path command ") + command);
        }
    }
}

void draw_path(cairo_t* cairo, const pugi::xml_node& path) {
    const auto takes_colour = [&](const char* name) {
        const char* colour = path.attribute(name).value();
        if (colour[0] == '#') set_colour(cairo, colour);
        return colour[0] == '#';
    };
    trace(cairo, path.attribute("d").value());
    if (takes_colour("fill")) cairo_fill_preserve(cairo);
    std::string_view pattern = path.attribute("stroke-dasharray").value();
    const std::vector<double> dashes = take_numbers(pattern);
    std::string_view width = path.attribute("stroke-width").as_string("1");
    cairo_set_dash(cairo, dashes.data(), static_cast<int>(dashes.size()), 0);
    cairo_set_line_width(cairo, take_numbers(width).at(0));
    if (takes_colour("stroke")) cairo_stroke(cairo);
    cairo_new_path(cairo);
}

void draw_text(cairo_t* cairo, PangoLayout* layout, const pugi::xml_node& text) {
    const auto style = [&](const char* name) {
        return text.attribute(name).as_string(text.parent().attribute(name).value());
    };
    const auto numbers = [](std::string_view written) { return take_numbers(written); };
    const auto font = owned(pango_font_description_new(), pango_font_description_free);
    pango_font_description_set_family(font.get(), "Helvetica,Arial,sans-serif");
    pango_font_description_set_absolute_size(font.get(), numbers(style("font-size")).at(0) * PANGO_SCALE);
    if (!text.attribute("font-weight").empty())
        pango_font_description_set_weight(font.get(), PANGO_WEIGHT_BOLD);
    pango_layout_set_font_description(layout, font.get());
    pango_layout_set_text(layout, text.child_value(), -1);
    int width = 0;
    pango_layout_get_size(layout, &width, nullptr);
    const std::string_view anchor = style("text-anchor");
    const double share_before = anchor == "end" ? 1 : anchor == "middle" ? 0.5 : 0;

    cairo_save(cairo);
    if (const std::string_view turned = style("transform"); !turned.empty()) {
        const std::vector<double> at = numbers(turned.substr(turned.find('(') + 1));
        cairo_translate(cairo, at.at(0), at.at(1));
        cairo_rotate(cairo, -std::numbers::pi / 2);
    } else {
        cairo_translate(cairo, numbers(style("x")).at(0), numbers(style("y")).at(0));
    }
    set_colour(cairo, style("fill"));
    cairo_move_to(cairo, -share_before * width / PANGO_SCALE, 0);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

}  // namespace

std::string to_pdf(std::string_view drawing) {
    static std::once_flag fonts_chosen;
    std::call_once(fonts_chosen, use_bundled_fonts);
    pugi::xml_document document;
    if (!document.load_buffer(drawing.data(), drawing.size())) throw std::logic_error("a figure is no XML");
    const pugi::xml_node root = document.child("svg");

    std::string bytes;
    const auto surface =
        owned(cairo_pdf_surface_create_for_stream(append_to_string, &bytes,
                                                  root.attribute("width").as_int() * points_per_pixel,
                                                  root.attribute("height").as_int() * points_per_pixel),
              cairo_surface_destroy);
    cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_5);  // pdfLaTeX's own
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
    const auto cairo = owned(cairo_create(surface.get()), cairo_destroy);
    const auto layout = owned(pango_cairo_create_layout(cairo.get()), g_object_unref);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout.get()), FALSE);
    // As in SVG, a line starts on the left, whichever script it starts with.
    pango_context_set_base_dir(pango_layout_get_context(layout.get()), PANGO_DIRECTION_LTR);
    pango_layout_set_auto_dir(layout.get(), FALSE);
    cairo_scale(cairo.get(), points_per_pixel, points_per_pixel);
    set_colour(cairo.get(), "#fff");
    cairo_paint(cairo.get());
    for (const pugi::xml_node& element : root.children()) {
        if (std::string_view(element.name()) == "path") draw_path(cairo.get(), element);
        if (std::string_view(element.name()) == "text") draw_text(cairo.get(), layout.get(), element);
    }
    cairo_surface_finish(surface.get());
    for (const cairo_status_t status : {cairo_status(cairo.get()), cairo_surface_status(surface.get())}) {
        if (status == CAIRO_STATUS_SUCCESS) continue;
        throw std::runtime_error(std::string("a figure cannot be drawn as PDF: ") +
                                 cairo_status_to_string(status));
    }
    return bytes;
}

}  // namespace mdcbench::svg
