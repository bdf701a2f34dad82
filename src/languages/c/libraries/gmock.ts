// GoogleMock, whose own definition of its macro is beyond a reader that does not run the whole preprocessor.
import type { LookUp } from '../definitions.js';

export function withMockMethods(lookUp: LookUp): LookUp {
  return (name) =>
    name === 'MOCK_METHOD' ? ['result name parameters', ['result', 'name', 'parameters', '...']] : lookUp(name);
}
