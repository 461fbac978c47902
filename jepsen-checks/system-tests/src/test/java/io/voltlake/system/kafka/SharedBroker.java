package io.voltlake.system.kafka;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a {@link Topics} of its own on one broker, which also listens with SASL over TLS.
 */
final class SharedBroker implements ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(SharedBroker.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Topics.class;
  }

  @Override
  public Topics resolveParameter(ParameterContext parameter, ExtensionContext context) {
    SecuredBroker broker =
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(
                SecuredBroker.class, key -> new SecuredBroker(), SecuredBroker.class);
    Topics topics = new Topics(broker);
    context.getStore(NAMESPACE).put(topics, topics);
    return topics;
  }
}
