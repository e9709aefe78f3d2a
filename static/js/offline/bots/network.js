// Runs a network of games/bots/learning/network.py from its exported layers.

export class Network {
  constructor(layers) {
    this.layers = layers.map(({ weights, biases }) => ({ weights: halfFloats(weights), biases: halfFloats(biases) }));
  }

  /** Each seat's chance to win, with the seats in the order of the inputs. */
  chances(inputs) {
    const scores = this.layers.reduce(
      (values, layer, depth) => through(layer, depth ? values.map((value) => Math.max(value, 0)) : values),
      inputs,
    );
    const odds = scores.map((score) => Math.exp(score - Math.max(...scores)));
    const total = odds.reduce((sum, one) => sum + one);
    return odds.map((one) => one / total);
  }
}

function through({ weights, biases }, inputs) {
  const outputs = biases.slice();
  for (let from = 0; from < inputs.length; from++) {
    if (inputs[from] === 0) continue;
    for (let to = 0; to < outputs.length; to++) outputs[to] += inputs[from] * weights[from * outputs.length + to];
  }
  return outputs;
}

// Chrome 90 and Safari 15 have no Float16Array.
function halfFloats(base64) {
  const bytes = atob(base64);
  const numbers = new Float64Array(bytes.length / 2);
  for (let at = 0; at < numbers.length; at++) {
    const bits = bytes.charCodeAt(2 * at) | (bytes.charCodeAt(2 * at + 1) << 8);
    const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
    const size = exponent ? (1024 + fraction) * (1 << exponent) : fraction * 2;
    numbers[at] = (bits >> 15 ? -size : size) / 2 ** 25;
  }
  return numbers;
}
