// Between them, these use every learner, kind of sampling and representation of features.
export const LINKS = [
  "#preset=baird&run=td&average=all&run=tdc&run=gtd2&run=tdrc&expected=true&steps=20000&trials=37&v=1",
  "#preset=machine&features.fourier=4&run=mv-td&average=tail&regularization=0.01&radius=30&run=td&trace=0.5&schedule=power&run=lstd&run=monte-carlo&steps=5001&trials=19&v=1",
  "#preset=garnet&gamma=0.5&reward_scale=0.2&run=mv-td&step=theory&average=tail&sweep.x.parameter=model.gamma&sweep.x.points=3&steps=1000&trials=9&v=1",
  "#preset=cliff&run=actor-critic&lambda=2&run=actor-critic&recipe=paper&run=actor-critic&max_variance=0.1&steps=100&trials=5&v=1",
];
