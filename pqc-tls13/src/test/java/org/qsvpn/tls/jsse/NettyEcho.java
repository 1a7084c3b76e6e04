package org.qsvpn.tls.jsse;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Sends the payload through an echo server, with Netty's SslHandler at both ends. */
final class NettyEcho {
    private NettyEcho() {}

    static String run(SSLContext client, SSLContext server) throws Exception {
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
        ExecutorService tasks = Executors.newSingleThreadExecutor();
        try {
            AtomicLong echoed = new AtomicLong();
            Channel listener = new ServerBootstrap()
                    .group(loops)
                    .channel(NioServerSocketChannel.class)
                    .childHandler(new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            // One end runs its delegated tasks on another thread, and one does not.
                            channel.pipeline()
                                    .addLast(new SslHandler(server.createSSLEngine(), tasks), new Echo(echoed));
                        }
                    })
                    .bind("127.0.0.1", 0)
                    .sync()
                    .channel();
            InetSocketAddress address = (InetSocketAddress) listener.localAddress();
            SSLEngine engine = client.createSSLEngine("127.0.0.1", address.getPort());
            engine.setUseClientMode(true);
            SslHandler tls = new SslHandler(engine);
            tls.setHandshakeTimeoutMillis(0);
            Checker checker = new Checker();
            Channel channel = new Bootstrap()
                    .group(loops)
                    .channel(NioSocketChannel.class)
                    .handler(tls)
                    .connect(address)
                    .sync()
                    .channel();
            channel.pipeline().addLast(new ChunkedWriteHandler(), checker);
            tls.handshakeFuture().sync();
            channel.writeAndFlush(new ChunkedStream(new Payload(), 50_000)).sync();
            long returned = checker.done.get();
            channel.close().sync();
            return Frameworks.report(echoed, returned, engine.getSession());
        } finally {
            tasks.shutdown();
            loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).sync();
        }
    }

    private static final class Echo extends ChannelInboundHandlerAdapter {
        private final AtomicLong echoed;

        Echo(AtomicLong echoed) {
            this.echoed = echoed;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            echoed.addAndGet(((ByteBuf) message).readableBytes());
            var unused = context.writeAndFlush(message);
        }
    }

    private static final class Checker extends SimpleChannelInboundHandler<ByteBuf> {
        private final Payload expected = new Payload();
        private final CompletableFuture<Long> done = new CompletableFuture<>();

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf data) throws IOException {
            expected.expect(ByteBufUtil.getBytes(data), data.readableBytes());
            if (expected.position() == Payload.SIZE) {
                done.complete(expected.position());
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            done.completeExceptionally(new IOException("closed after " + expected.position() + " bytes"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            done.completeExceptionally(cause);
        }
    }
}
