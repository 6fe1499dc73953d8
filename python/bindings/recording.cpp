// The module visor._recording: the plugin's C functions, for python/visor/markup.py.

#include <visor/binding.h>

#include "python/bindings/casts.hpp"

namespace visor::python {
namespace {

VisorZone begin_zone(const Text& name, const Text& function, const Text& file, std::uint32_t line) {
    return visor_zone_begin_dynamic(name.bytes.data(), name.bytes.size(), function.bytes.data(), function.bytes.size(),
                                    file.bytes.data(), file.bytes.size(), line);
}

VisorSpan begin_span(const Text& name, const Text& function, const Text& file, std::uint32_t line) {
    VisorSite site{name.bytes.data(), function.bytes.data(), file.bytes.data(), line};
    visor_site_intern(&site, name.bytes.size(), function.bytes.size(), file.bytes.size());
    return visor_span_begin(&site, nullptr);
}

bool start(const Text& output, const Text& listen) {
    VisorSettings settings;
    visor_default_settings(&settings, sizeof settings);
    if (!output.bytes.empty()) settings.output = output.bytes.c_str();
    if (!listen.bytes.empty()) settings.listen = listen.bytes.c_str();
    return visor_start(&settings);
}

}  // namespace

NB_MODULE(_recording, module) {
    module.def("start", start, Unlocked())
        .def("stop", visor_stop, Unlocked())
        .def("begin_zone", begin_zone)
        .def("end_zone", visor_zone_end)
        .def("zone_text",
             [](VisorZone zone, const Text& text) { visor_zone_text(zone, text.bytes.data(), text.bytes.size()); })
        .def("zone_value", visor_zone_value)
        .def("begin_span", begin_span)
        .def("end_span", visor_span_end)
        .def("thread_name", [](const Text& name) { visor_thread_name(name.bytes.c_str()); })
        .def("frame", [](const Text& name) { visor_frame(name.bytes.empty() ? nullptr : name.bytes.c_str()); })
        .def("plot", [](const Text& name, double value) { visor_plot(name.bytes.c_str(), value); })
        .def("message", [](int severity, const Text& text) {
            visor_message(static_cast<VisorSeverity>(severity), text.bytes.data(), text.bytes.size());
        });
}

}  // namespace visor::python
