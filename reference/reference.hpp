// Every kernel's formula, as plainly as it can be written.
#pragma once

namespace kassay::reference {

template <class Arguments>
using Reference = void(const Arguments&);

}  // namespace kassay::reference
