// Each figure is drawn as it nears the screen, so that a long report opens at once.
{
  const axis = { gridcolor: "#eceef1", zeroline: false, linecolor: "#aab1b9", automargin: true };
  const template = {
    layout: {
      font: { family: "system-ui, sans-serif", size: 12, color: "#1f2328" },
      margin: { l: 60, r: 20, t: 30, b: 50 },
      xaxis: axis,
      yaxis: axis,
      hovermode: "closest",
    },
  };
  const undrawn = new Set(document.querySelectorAll(".figure"));
  const draw = (figure) => {
    if (!undrawn.delete(figure)) return;
    const [data, layout] = JSON.parse(figure.querySelector("script").textContent);
    const config = { displaylogo: false, responsive: true, showSendToCloud: false };
    config.scrollZoom = layout.dragmode === "pan";
    Plotly.newPlot(figure, data, { template, ...layout }, config);
  };
  const observer = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
    { rootMargin: "200px" },
  );
  undrawn.forEach((figure) => observer.observe(figure));
  addEventListener("beforeprint", () => [...undrawn].forEach(draw));
}
